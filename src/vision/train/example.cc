#include "vision/train/example.h"

#include <algorithm>

#include "vision/gate/blobs.h"

namespace eyelid::vision {
namespace {

constexpr float kCentreShare = 0.4F;
constexpr size_t kGlobalChangeCells = kCellCount / 4;

// A gate cannot tell where in the view a cell is, so it must not learn to reject subjects that are
// outside the zones.
void AddRejectedFindings(std::span<const Finding> findings, Example& example) {
  for (const Finding& finding : findings) {
    if (finding.reject_reason == RejectReason::kOutsideZones) example.targets.Ignore(finding.box);
    if (finding.reject_reason == RejectReason::kOtherKind) example.others.push_back(finding.box);
  }
  example.rejected = example.targets.negative;
}

}  // namespace

// These are the cells whose centres lie in the central part of the box, and always the middle cell.
CellMask CentreCells(const Box& box) {
  const Box centre = box.Scaled(kCentreShare);
  const float width = std::max(centre.width - 1.0F / kCellColumns, 1e-4F);
  const float height = std::max(centre.height - 1.0F / kCellRows, 1e-4F);
  return CellsUnder({.x = box.CentreX() - width / 2,
                     .y = box.CentreY() - height / 2,
                     .width = width,
                     .height = height});
}

void Targets::Ignore(const Box& box) {
  negative &= ~Dilate(CellsUnder(box));
  ignored.push_back(box);
}

void Targets::AddSubject(const Box& box) {
  negative &= ~Dilate(CellsUnder(box));
  positive |= CentreCells(box);
  subjects.push_back(box);
}

Example Example::OfFrame(std::shared_ptr<const View> view, std::span<const Sighting> sightings,
                         std::span<const Finding> findings) {
  Example example{.view = std::move(view)};
  const CellMask all_high_contrast = HighContrastCells(*example.view);
  for (const Sighting& sighting : sightings) {
    if (sighting.Active() && sighting.is_foreground && sighting.verdict == Verdict::kFound) {
      example.targets.AddSubject(sighting.box);
    } else if (sighting.Active() || sighting.is_foreground) {
      example.unsure = true;
      example.targets.Ignore(sighting.box);
    } else if ((CentreCells(sighting.box) & all_high_contrast).any()) {
      // The tracker takes this object to be stationary, but it is clearly not in the background.
      example.targets.Ignore(sighting.box);
    }
    // Anything else is in the background, and the gate must not fire on it.
  }
  AddRejectedFindings(findings, example);
  CellMask undetected = example.rejected;
  for (const Box& other : example.others) undetected &= ~Dilate(CellsUnder(other));
  const CellMask& fired = example.view->fired;
  const CellMask high_contrast = all_high_contrast & undetected;
  if (high_contrast.count() > kGlobalChangeCells) {
    example.change_level = ChangeLevel::kGlobal;
  } else if (high_contrast.any()) {
    example.change_level = ChangeLevel::kLocal;
  }
  example.unexplained = (fired & undetected) |
                        (example.change_level == ChangeLevel::kMild ? CellMask() : high_contrast);
  return example;
}

Example Example::OfPicture(std::shared_ptr<const View> view, std::span<const Finding> findings) {
  Example example{.view = std::move(view)};
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::kFound) example.targets.AddSubject(finding.box);
    if (finding.verdict == Verdict::kUnsure) example.targets.Ignore(finding.box);
  }
  AddRejectedFindings(findings, example);
  return example;
}

CellMask Example::HardNegativeCells() const {
  if (occupied() || near_visit || split != Split::kTraining) return {};
  return (view->fired | BlobCells(*view, kSmallBlobAreaPx)) & targets.negative;
}

float Example::Margin() const {
  float margin = -MaxScore(logits, targets.negative);
  for (const Box& subject : targets.subjects) {
    margin = std::min(margin, MaxScore(logits, Dilate(CellsUnder(subject))));
  }
  return margin;
}

}  // namespace eyelid::vision
