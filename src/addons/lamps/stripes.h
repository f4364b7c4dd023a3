#pragma once

#include <optional>
#include <vector>

#include "base/box.h"
#include "base/plane.h"

namespace eyelid::addons {

enum class Pattern : uint8_t {
  kPlain,
  kTextured,  // It varies, but not in bands from side to side.
  kFaint,     // Bands with little contrast.
  kFew,       // Too few bands to measure.
  kCode,      // Bands of several widths.
  kTone,      // Evenly spaced bands.
};

// What a rolling shutter made of one patch of light.
struct Stripes {
  int left = 0;  // Columns of the picture.
  int right = 0;
  int top = 0;                    // The first row of the profile.
  std::vector<float> profile;     // For each row, the mean level in the middle of the box.
  std::vector<float> modulation;  // The same as a share of its trend, less one.
  Pattern pattern = Pattern::kPlain;
  double period_rows = 0;  // Of its strongest tone.

  [[nodiscard]] bool Strong() const { return pattern >= Pattern::kCode; }
};

// `row_rate` is the rows that the camera reads in a second. It need only be right to a factor of
// two.
Stripes ReadStripes(const Plane& picture, const Box& box, double row_rate);

}  // namespace eyelid::addons
