#pragma once

#include <optional>

#include "core/random.h"
#include "core/thumbnail.h"

namespace eyelid {

// Most cameras start on an empty scene, from which a gate would learn to reject everything. These
// put a subject into a thumbnail and return its box, or change nothing if it would not show.

// A blurred blob, of any colour, size and build.
std::optional<Box> PasteBlob(Image& thumbnail, Random& random);

// A real subject, cut out of another thumbnail by its difference from the background there.
std::optional<Box> PasteCrop(const Image& source, const Image& source_background,
                             const Box& subject, Image& thumbnail, Random& random);

}  // namespace eyelid
