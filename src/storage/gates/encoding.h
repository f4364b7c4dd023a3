#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/learn/learner_state.h"

namespace eyelid::storage {

// The blobs of the store, as docs/memory.md describes them. Each decoder throws
// std::invalid_argument for bytes that are damaged.

std::string EncodeView(const vision::View& view);
vision::View DecodeView(std::string_view bytes);

std::string EncodeThumbnails(const std::vector<Image>& thumbnails);
std::vector<Image> DecodeThumbnails(std::string_view bytes);

// All but the views, which are stored by themselves so that saving writes only the new ones.
// Decoded examples have none yet; `keys` gets the key of each one's.
std::string EncodeLearnerState(const pipeline::LearnerState& memory,
                               const std::vector<int64_t>& keys);
pipeline::LearnerState DecodeLearnerState(std::string_view bytes, std::vector<int64_t>& keys);

// The same for views with the same content.
int64_t KeyOf(const vision::View& view);

}  // namespace eyelid::storage
