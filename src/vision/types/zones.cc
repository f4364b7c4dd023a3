#include "vision/types/zones.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace eyelid::vision {
namespace {

// Feet are clamped this far inside the picture, so that a polygon along its edge contains them.
constexpr float kEdge = 1e-3F;

bool Contains(const Zone& zone, Zone::Corner point) {
  bool inside = false;
  Zone::Corner from = zone.polygon.back();
  for (const Zone::Corner& to : zone.polygon) {
    const bool spans = (from.y > point.y) != (to.y > point.y);
    if (spans && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)) {
      inside = !inside;
    }
    from = to;
  }
  return inside;
}

// Returns the centre of each thumbnail pixel, and also points along each zone's outline, because a
// zone may be thinner than a pixel.
std::vector<Zone::Corner> SamplePoints(const std::vector<Zone>& zones) {
  std::vector<Zone::Corner> points;
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      points.push_back({(static_cast<float>(x) + 0.5F) / kThumbnailWidth,
                        (static_cast<float>(y) + 0.5F) / kThumbnailHeight});
    }
  }
  for (const Zone& zone : zones) {
    Zone::Corner from = zone.polygon.back();
    for (const Zone::Corner& to : zone.polygon) {
      for (int step = 0; step < kCellColumns; ++step) {
        const float along = (static_cast<float>(step) + 0.5F) / kCellColumns;
        for (const float aside : {-kEdge, kEdge}) {
          points.push_back(
              {std::lerp(from.x, to.x, along) + aside, std::lerp(from.y, to.y, along) + aside / 2});
        }
      }
      from = to;
    }
  }
  return points;
}

}  // namespace

bool Zone::HasArea() const {
  constexpr float kMinArea = 1e-7F;
  for (size_t i = 2; i < polygon.size(); ++i) {
    const Corner a{polygon[i - 1].x - polygon[0].x, polygon[i - 1].y - polygon[0].y};
    const Corner b{polygon[i].x - polygon[0].x, polygon[i].y - polygon[0].y};
    if (std::abs(a.x * b.y - b.x * a.y) > kMinArea) return true;
  }
  return false;
}

ZoneFilter::ZoneFilter(std::vector<Zone> zones, const LabelFilter& wanted)
    : zones_(std::move(zones)) {
  if (zones_.empty()) return;
  for (const Zone& zone : zones_) {
    labels_.push_back(zone.labels.empty() ? wanted
                                          : LabelFilter(wanted.labels(), zone.labels, std::nullopt,
                                                        fmt::format("the zone \"{}\"", zone.name)));
  }
  zone_mask_.reset();
  for (const Zone::Corner& point : SamplePoints(zones_)) {
    const CellMask cell = CellsUnder({point.x, point.y, kEdge / 10, kEdge / 10});
    for (int label = 0; label < std::ssize(wanted.labels()) && (cell & ~zone_mask_).any();
         ++label) {
      if (wanted.Covers(label) && ZonesAt(point, label)) zone_mask_ |= cell;
    }
  }
  if (zone_mask_.none()) {
    throw std::invalid_argument(
        fmt::format("its zones leave no place for anything that is looked for ({}). Change the "
                    "zones, or --find",
                    wanted.Describe()));
  }
}

std::optional<uint32_t> ZoneFilter::ZonesAt(Zone::Corner feet, int label) const {
  feet = {std::clamp(feet.x, kEdge, 1 - kEdge), std::clamp(feet.y, kEdge, 1 - kEdge)};
  uint32_t watching = 0;
  for (size_t i = 0; i < zones_.size(); ++i) {
    if (!labels_[i].Covers(label) || !Contains(zones_[i], feet)) continue;
    if (zones_[i].ignore) return std::nullopt;
    watching |= 1U << i;
  }
  if (watching == 0 && !std::ranges::all_of(zones_, &Zone::ignore)) return std::nullopt;
  return watching;
}

Finding ZoneFilter::Apply(Finding finding) const {
  if (finding.verdict == Verdict::kUnwanted) return finding;
  if (const auto zones = ZonesAt({finding.box.CentreX(), finding.box.Bottom()}, finding.label)) {
    finding.zones = *zones;
  } else {
    finding.verdict = Verdict::kUnwanted;
    finding.reject_reason = RejectReason::kOutsideZones;
  }
  return finding;
}

// A gate fires on a subject's middle, so the feet are below what fires by about its own height.
CellMask CellsNearZones(const CellMask& fired, const CellMask& zone_mask) {
  if (zone_mask.all()) return fired;
  const CellMask near = Dilate(zone_mask);
  CellMask kept;
  for (int top = 0; top < kCellCount; ++top) {
    if (!fired[top]) continue;
    int height = 0;
    for (int cell = top % kCellColumns; cell < kCellCount; cell += kCellColumns) {
      height += fired[cell] ? 1 : 0;
    }
    const int end = std::min(kCellCount, top + (2 * height + 1) * kCellColumns);
    for (int cell = top; cell < end; cell += kCellColumns) kept[top] = kept[top] || near[cell];
  }
  return kept;
}

}  // namespace eyelid::vision
