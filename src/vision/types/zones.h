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
  std::vector<std::string> labels;  // Labels or groups. Empty for all.

  // Whether its corners do not all lie on one line.
  [[nodiscard]] bool HasArea() const;
  bool operator==(const Zone&) const = default;
};

// One camera's zones at work. A subject is where its feet are: the middle of its box's lower edge.
// It counts unless a zone ignores it there; if any zone is watched, only in one that watches for
// it.
class ZoneFilter {
 public:
  static constexpr size_t kMaxZones = 32;  // The bits of Finding::zones.

  ZoneFilter() = default;
  // Throws std::invalid_argument for an unknown label, or if nothing wanted could ever count.
  ZoneFilter(std::vector<Zone> zones, const LabelFilter& wanted);

  // Dismisses a finding that does not count, and otherwise notes its zones.
  [[nodiscard]] Finding Apply(Finding finding) const;
  // The cells in which something wanted could stand and count.
  [[nodiscard]] const CellMask& zone_mask() const { return zone_mask_; }

 private:
  // The watched zones there, or nothing if it does not count.
  [[nodiscard]] std::optional<uint32_t> ZonesAt(Zone::Corner feet, int label) const;

  std::vector<Zone> zones_;
  std::vector<LabelFilter> labels_;  // Those of each zone.
  CellMask zone_mask_ = ~CellMask();
};

// Those of the fired cells that may be part of a subject who stands on a foothold.
CellMask CellsNearZones(const CellMask& fired, const CellMask& zone_mask);

}  // namespace eyelid::vision
