#include "learn/example.h"

#include <algorithm>

#include "gate/input.h"

namespace eyelid {
namespace {

constexpr float kCentreShare = 0.4F;
constexpr size_t kUpheavalCells = kCellCount / 4;

}  // namespace

void Targets::Ignore(const Box& box) { quiet &= ~Widened(CellsUnder(box)); }

void Targets::AddSubject(const Box& box) {
  Ignore(box);
  // The cells whose own centres are in the box's centre, and always the middle one.
  const Box centre = box.Scaled(kCentreShare);
  const float width = std::max(centre.width - 1.0F / kCellColumns, 1e-4F);
  const float height = std::max(centre.height - 1.0F / kCellRows, 1e-4F);
  fire |= CellsUnder({.x = box.CentreX() - width / 2,
                      .y = box.CentreY() - height / 2,
                      .width = width,
                      .height = height});
}

Example::Example(std::shared_ptr<const View> seen, std::span<const Sighting> sightings)
    : view(std::move(seen)) {
  for (const Sighting& sighting : sightings) {
    if (sighting.Active() && sighting.stands_out && sighting.verdict == Verdict::kFound) {
      subjects.push_back(sighting.box);
      targets.AddSubject(sighting.box);
    } else if (sighting.Active() || sighting.stands_out) {
      unsure = true;
      targets.Ignore(sighting.box);
    }
    // Anything else is in the background, where the gate must stay quiet about it.
  }
  for (int cell = 0; cell < kCellCount; ++cell) logits[cell] = view->fired[cell] ? 1 : -1;
  rejected = targets.quiet;
  const Cells stark = StarkCells(*view) & rejected;
  if (stark.count() > kUpheavalCells) {
    disturbance = Disturbance::kUpheaval;
  } else if (stark.any() && view->fired.any()) {
    disturbance = Disturbance::kStark;
  }
  unexplained = (view->fired & rejected) | (disturbance == Disturbance::kMild ? Cells() : stark);
}

float Example::Certainty() const {
  float certainty = -Highest(logits, targets.quiet);
  for (const Box& subject : subjects)
    certainty = std::min(certainty, Highest(logits, Widened(CellsUnder(subject))));
  return certainty;
}

}  // namespace eyelid
