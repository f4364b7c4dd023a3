#include "learn/example.h"

#include <algorithm>

#include "gate/blobs.h"

namespace eyelid {
namespace {

constexpr float kCentreShare = 0.4F;
constexpr size_t kUpheavalCells = kCellCount / 4;

// A gate cannot tell where in the view it is, so it must not learn to reject those outside zones.
void NoteDismissed(std::span<const Finding> findings, Example& example) {
  for (const Finding& finding : findings) {
    if (finding.dismissal == Dismissal::kOutsideZones) example.targets.Ignore(finding.box);
    if (finding.dismissal == Dismissal::kOtherKind) example.others.push_back(finding.box);
  }
  example.rejected = example.targets.quiet;
}

}  // namespace

// Those whose own centres are in the box's centre, and always the middle one.
Cells CentreCells(const Box& box) {
  const Box centre = box.Scaled(kCentreShare);
  const float width = std::max(centre.width - 1.0F / kCellColumns, 1e-4F);
  const float height = std::max(centre.height - 1.0F / kCellRows, 1e-4F);
  return CellsUnder({.x = box.CentreX() - width / 2,
                     .y = box.CentreY() - height / 2,
                     .width = width,
                     .height = height});
}

void Targets::Ignore(const Box& box) {
  quiet &= ~Widened(CellsUnder(box));
  ignored.push_back(box);
}

void Targets::AddSubject(const Box& box) {
  quiet &= ~Widened(CellsUnder(box));
  fire |= CentreCells(box);
  subjects.push_back(box);
}

Example Example::OfFrame(std::shared_ptr<const View> view, std::span<const Sighting> sightings,
                         std::span<const Finding> findings) {
  Example example{.view = std::move(view)};
  const Cells all_stark = StarkCells(*example.view);
  for (const Sighting& sighting : sightings) {
    if (sighting.Active() && sighting.stands_out && sighting.verdict == Verdict::kFound) {
      example.targets.AddSubject(sighting.box);
    } else if (sighting.Active() || sighting.stands_out) {
      example.unsure = true;
      example.targets.Ignore(sighting.box);
    } else if ((CentreCells(sighting.box) & all_stark).any()) {
      // The tracker takes it to be at rest, but it is plainly not in the background.
      example.targets.Ignore(sighting.box);
    }
    // Anything else is in the background, where the gate must stay quiet about it.
  }
  NoteDismissed(findings, example);
  Cells unnamed = example.rejected;
  for (const Box& other : example.others) unnamed &= ~Widened(CellsUnder(other));
  const Cells& fired = example.view->fired;
  const Cells stark = all_stark & unnamed;
  if (stark.count() > kUpheavalCells) {
    example.disturbance = Disturbance::kUpheaval;
  } else if (stark.any()) {
    example.disturbance = Disturbance::kStark;
  }
  example.unexplained =
      (fired & unnamed) | (example.disturbance == Disturbance::kMild ? Cells() : stark);
  return example;
}

Example Example::OfPicture(std::shared_ptr<const View> view, std::span<const Finding> findings) {
  Example example{.view = std::move(view)};
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::kFound) example.targets.AddSubject(finding.box);
    if (finding.verdict == Verdict::kUnsure) example.targets.Ignore(finding.box);
  }
  NoteDismissed(findings, example);
  return example;
}

Cells Example::TaughtQuiet() const {
  if (occupied() || doubtful || role != Role::kTraining) return {};
  return (view->fired | BlobCells(*view, kSpeckAreaPx)) & targets.quiet;
}

float Example::Certainty() const {
  float certainty = -Highest(logits, targets.quiet);
  for (const Box& subject : targets.subjects) {
    certainty = std::min(certainty, Highest(logits, Widened(CellsUnder(subject))));
  }
  return certainty;
}

}  // namespace eyelid
