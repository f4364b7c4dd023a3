#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/learn/learner_state.h"

namespace eyelid::storage {

// These functions encode the blobs of the gate store, as docs/memory.md describes them. Each
// decoder throws std::invalid_argument for bytes that are damaged.

std::string EncodeView(const vision::View& view);
vision::View DecodeView(std::string_view bytes);

std::string EncodeThumbnails(const std::vector<Image>& thumbnails);
std::vector<Image> DecodeThumbnails(std::string_view bytes);

// The state is encoded without the examples' views, which are stored separately so that saving
// writes only the new ones. Decoded examples have no view yet; `keys` receives the key of each
// example's view.
std::string EncodeLearnerState(const pipeline::LearnerState& state,
                               const std::vector<int64_t>& keys);
pipeline::LearnerState DecodeLearnerState(std::string_view bytes, std::vector<int64_t>& keys);

// Returns a key that is equal for views with the same content.
int64_t KeyOf(const vision::View& view);

}  // namespace eyelid::storage
