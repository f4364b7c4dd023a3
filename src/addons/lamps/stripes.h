#pragma once

#include <optional>
#include <vector>

#include "base/box.h"
#include "base/plane.h"

namespace eyelid::addons {

enum class Pattern : uint8_t {
  kPlain,
  kTextured,  // Brightness that varies, but not in bands from side to side.
  kWeak,      // Bands with little contrast.
  kFew,       // Too few bands to measure.
  kCode,      // Bands of several widths.
  kTone,      // Evenly spaced bands.
};

// The stripes that a rolling shutter produced in one patch of light.
struct Stripes {
  int left = 0;  // The patch's left and right edges, as columns of the picture.
  int right = 0;
  int top = 0;                    // The first row of the profile.
  std::vector<float> profile;     // For each row, the mean level in the middle of the box.
  std::vector<float> modulation;  // The profile divided by its smoothed trend, minus one.
  Pattern pattern = Pattern::kPlain;
  double period_rows = 0;  // The period of the strongest tone.

  [[nodiscard]] bool Strong() const { return pattern >= Pattern::kCode; }
};

// `row_rate` is the number of rows that the camera reads in a second. It need only be right to
// within a factor of two.
Stripes ReadStripes(const Plane& picture, const Box& box, double row_rate);

}  // namespace eyelid::addons
