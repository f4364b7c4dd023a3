#pragma once

#include <optional>

namespace eyelid::addons {

struct LightOptions {
  // The rows that the camera reads in a second. Without it, a tone has only a period in rows.
  std::optional<double> row_rate;
  bool sideways =
      false;  // The pictures were turned before they were stored, so stripes stand upright.

  // Usual for a phone or a Raspberry Pi camera, and near enough to find stripes by.
  [[nodiscard]] double RowRate() const { return row_rate.value_or(50'000); }
  void Validate() const;  // Throws std::invalid_argument.
  bool operator==(const LightOptions&) const = default;
};

}  // namespace eyelid::addons
