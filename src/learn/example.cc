#include "learn/example.h"

#include <algorithm>

namespace eyelid {
namespace {

constexpr float kCentreShare = 0.4F;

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
    } else {
      // It is in the background, where the gate must stay quiet about it.
      scenery.push_back(sighting.box);
    }
  }
}

bool Example::Contradicts(const Cells& fired) const {
  return (fired & targets.quiet).any() || std::ranges::any_of(subjects, [&](const Box& subject) {
           return (Widened(CellsUnder(subject)) & fired).none();
         });
}

}  // namespace eyelid
