#pragma once

#include <optional>

#include "core/random.h"
#include "core/view.h"

namespace eyelid {

// Most cameras start on an empty scene, from which a gate would learn to reject everything. These
// put a subject into a thumbnail and return its box, or change nothing if it would not show.

// A blurred blob, of any colour, size and build.
std::optional<Box> PasteBlob(View& view, Random& random);

// A real subject, cut out of another thumbnail by its difference from the background there.
std::optional<Box> PasteCrop(const View& source, const Box& subject, View& view, Random& random);

}  // namespace eyelid
