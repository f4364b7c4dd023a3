#pragma once

#include <optional>
#include <vector>

#include "core/random.h"
#include "core/view.h"

namespace eyelid {

// Most cameras start on an empty scene, from which a gate would learn to reject everything. So
// subjects are pasted in.
struct Cutout {
  Image colours;
  std::vector<float> opacity;  // For each pixel.
};

inline constexpr float kMostPastedHeightPx = 70;  // Three quarters of the view.

// A blurred blob of any colour, size and build. Some are camouflaged, with a piece of the view.
Cutout MakeBlob(const View& view, Random& random, float most_height_px = kMostPastedHeightPx);

// A real subject, cut out by its difference from the background, and resized.
Cutout CutOut(const View& source, const Box& subject, Random& random);

// A gate learns most from subjects that barely show, but no teacher could name those, so they are
// no fair test of it.
enum class Purpose : uint8_t { kTraining, kExam };

// Blends it in with its centre at a random place in these cells, of which there must be one.
// Returns its box, or changes nothing if it would not show.
std::optional<Box> Paste(const Cutout& cutout, Purpose purpose, View& view, Random& random,
                         const Cells& where = ~Cells());

// Copies a thing to the same place in another view, if all of it lies in the `allowed` cells.
void PasteInPlace(const View& source, const Box& thing, const Cells& allowed, View& view);

}  // namespace eyelid
