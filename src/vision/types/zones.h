#pragma once

#include <string>
#include <vector>

#include "vision/types/labels.h"
#include "vision/types/thumbnail.h"

namespace eyelid::vision {

// A part of one camera's view, as the user drew it.
struct Zone {
  struct Corner {
    float x = 0;  // Fractions of the upright picture, from its top left.
    float y = 0;

    bool operator==(const Corner&) const = default;
  };
  static constexpr size_t kMaxCorners = 1000;

  std::string name;
  std::vector<Corner> polygon;
  bool ignore = false;
  // The labels or groups that the zone applies to, or empty for all.
  std::vector<std::string> labels;

  // Whether the corners do not all lie on one line.
  [[nodiscard]] bool HasArea() const;
  bool operator==(const Zone&) const = default;
};

// Applies one camera's zones to findings. A subject's position is that of its feet: the middle of
// its box's lower edge. A subject does not count inside a zone that ignores its label. If the
// camera has any watched zone, a subject counts only inside one that watches for its label.
class ZoneFilter {
 public:
  static constexpr size_t kMaxZones = 32;  // Finding::zones has one bit for each zone.

  ZoneFilter() = default;
  // Throws std::invalid_argument for an unknown label, or if nothing wanted could ever count.
  ZoneFilter(std::vector<Zone> zones, const LabelFilter& wanted);

  // Marks a finding that does not count as unwanted, and otherwise records its zones.
  [[nodiscard]] Finding Apply(Finding finding) const;
  [[nodiscard]] const std::vector<Zone>& zones() const { return zones_; }
  // The cells in which something wanted could stand and count.
  [[nodiscard]] const CellMask& zone_mask() const { return zone_mask_; }

 private:
  // Returns the watched zones that contain the feet, or nothing if the label does not count there.
  [[nodiscard]] std::optional<uint32_t> ZonesAt(Zone::Corner feet, int label) const;

  std::vector<Zone> zones_;
  std::vector<LabelFilter> labels_;  // The label filter of each zone.
  CellMask zone_mask_ = ~CellMask();
};

// The fired cells that may be part of a subject whose feet are in the zone mask.
CellMask CellsNearZones(const CellMask& fired, const CellMask& zone_mask);

}  // namespace eyelid::vision
