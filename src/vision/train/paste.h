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
  std::vector<float> opacity;  // The opacity of each pixel, from 0 to 1.
};

inline constexpr float kMaxPastedHeightPx = 70;  // This is three quarters of the view's height.

// Makes a blurred blob of random colour, size and shape. Some are camouflaged with a piece of the
// view.
Cutout MakeBlob(const View& view, Random& random, float max_height_px = kMaxPastedHeightPx);

// A real subject, cut out by its difference from the background, and resized.
Cutout CutOut(const View& source, const Box& subject, Random& random);

// A gate learns most from subjects that barely show, but no teacher could detect those, so they are
// left out of validation.
enum class PastePurpose : uint8_t { kTraining, kValidation };

// Blends the cutout in, with its centre at a random place in the `where` cells, of which there must
// be at least one. Returns its box, or returns nothing and leaves the view alone if it would not
// show.
std::optional<Box> Paste(const Cutout& cutout, PastePurpose purpose, View& view, Random& random,
                         const CellMask& where = ~CellMask());

// Copies an object to the same place in another view, if all of it lies in the `allowed` cells.
void PasteInPlace(const View& source, const Box& object, const CellMask& allowed, View& view);

}  // namespace eyelid::vision
