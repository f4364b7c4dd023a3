#pragma once

#include <optional>
#include <vector>

#include "base/random.h"
#include "vision/types/view.h"

namespace eyelid::vision {

// Most cameras start on an empty scene, from which a gate would learn to reject everything. So
// subjects are pasted in.
struct Cutout {
  Image colours;
  std::vector<float> opacity;  // For each pixel.
};

inline constexpr float kMaxPastedHeightPx = 70;  // Three quarters of the view.

// A blurred blob of any colour, size and build. Some are camouflaged, with a piece of the view.
Cutout MakeBlob(const View& view, Random& random, float max_height_px = kMaxPastedHeightPx);

// A real subject, cut out by its difference from the background, and resized.
Cutout CutOut(const View& source, const Box& subject, Random& random);

// A gate learns most from subjects that barely show, but no teacher could name those, so they are
// no fair test of it.
enum class PastePurpose : uint8_t { kTraining, kValidation };

// Blends it in with its centre at a random place in these cells, of which there must be one.
// Returns its box, or changes nothing if it would not show.
std::optional<Box> Paste(const Cutout& cutout, PastePurpose purpose, View& view, Random& random,
                         const CellMask& where = ~CellMask());

// Copies a thing to the same place in another view, if all of it lies in the `allowed` cells.
void PasteInPlace(const View& source, const Box& thing, const CellMask& allowed, View& view);

}  // namespace eyelid::vision
