#pragma once

#include <optional>

namespace eyelid::addons {

struct LightOptions {
  // The rows that the camera reads in a second. Without it, a tone has only a period in rows.
  std::optional<double> row_rate;
  // True if the pictures were rotated before they were stored, so that stripes are vertical.
  bool sideways = false;

  // The default is typical of a phone or a Raspberry Pi camera, and close enough to find stripes.
  [[nodiscard]] double RowRate() const { return row_rate.value_or(50'000); }
  void Validate() const;  // Throws std::invalid_argument.
  bool operator==(const LightOptions&) const = default;
};

}  // namespace eyelid::addons
