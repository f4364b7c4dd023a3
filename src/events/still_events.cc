#include "events/still_events.h"

#include <algorithm>
#include <cmath>

#include "events/event_builder.h"

namespace eyelid {
namespace {

constexpr int kPicturesToRepeat = 20;
// Tight, because animals on one trail stand in nearly the same place.
constexpr float kRepeatOverlap = 0.8F;
// A teacher draws a row of trees now as one box and now as three, so spots this near are one thing.
constexpr float kFixtureReach = 1.3F;
constexpr float kWithinFixture = 0.7F;
// Of its height. Anything smaller may be a visitor too small to stand out.
constexpr float kLeastOfFixture = 0.5F;

// Boxes that overlap so much are in the same class, or the next.
int HeightClass(const Box& box) {
  constexpr float kLeastHeight = 1e-4F;
  return static_cast<int>(
      std::floor(std::log(std::max(box.height, kLeastHeight)) / std::log(kRepeatOverlap)));
}

bool StandsOut(const Detection& detection, const Observation& picture) {
  return std::ranges::any_of(picture.sightings, [&](const Sighting& sighting) {
    return sighting.box == detection.box && sighting.stands_out;
  });
}

}  // namespace

std::optional<Event> FindStillEvent(const Observation& picture) {
  for (const Verdict verdict : {Verdict::kFound, Verdict::kUnsure}) {
    std::vector<Sighting> subjects;
    for (const Finding& finding : picture.findings) {
      if (finding.verdict != verdict) continue;
      subjects.push_back({finding, static_cast<int>(subjects.size())});
    }
    if (subjects.empty()) continue;
    EventBuilder builder;
    builder.Add(Time{}, subjects);
    Event event = builder.Build();
    event.possible = verdict == Verdict::kUnsure;
    return event;
  }
  return std::nullopt;
}

size_t Repeats::SpotOf(const Box& box) const {
  const float reach = box.width * (1 / kRepeatOverlap - 1);
  size_t earliest = spots_.size();
  for (int size = HeightClass(box) - 1; size <= HeightClass(box) + 1; ++size) {
    const auto end = by_size_and_place_.upper_bound({size, box.x + reach});
    for (auto near = by_size_and_place_.lower_bound({size, box.x - reach}); near != end; ++near) {
      if (near->second < earliest && Overlap(spots_[near->second].first.box, box) >= kRepeatOverlap)
        earliest = near->second;
    }
  }
  return earliest;
}

void Repeats::Count(const Event& event, const Observation& picture) {
  std::vector<size_t> counted;
  for (const Detection& detection : event.best_boxes) {
    const size_t spot = SpotOf(detection.box);
    if (spot == spots_.size()) {
      spots_.push_back({.first = detection});
      by_size_and_place_.emplace(std::pair(HeightClass(detection.box), detection.box.x), spot);
    }
    if (std::ranges::count(counted, spot) > 0) continue;
    counted.push_back(spot);
    ++spots_[spot].pictures;
    if (StandsOut(detection, picture)) ++spots_[spot].standing_out;
  }
}

const std::vector<Fixture>& Repeats::FindFixtures() {
  for (const Spot& spot : spots_) {
    if (spot.pictures < kPicturesToRepeat || 2 * spot.standing_out > spot.pictures) continue;
    Fixture joined{.label = spot.first.label, .box = spot.first.box};
    std::erase_if(fixtures_, [&](const Fixture& other) {
      const bool joins =
          other.label == joined.label &&
          Overlap(other.box.Scaled(kFixtureReach), spot.first.box.Scaled(kFixtureReach)) > 0;
      if (joins) joined.box = Hull(joined.box, other.box);
      return joins;
    });
    fixtures_.push_back(joined);
  }
  return fixtures_;
}

void Repeats::Flag(Event& event, const Observation& picture) const {
  event.repeats = true;
  bool only_fixtures = true;
  for (const Detection& detection : event.best_boxes) {
    const size_t spot = SpotOf(detection.box);
    const bool repeats = spot < spots_.size() && spots_[spot].pictures >= kPicturesToRepeat;
    const auto fixture = std::ranges::find_if(fixtures_, [&](const Fixture& known) {
      return known.label == detection.label &&
             ShareCovered(detection.box, known.box) >= kWithinFixture &&
             detection.box.height >= kLeastOfFixture * known.box.height;
    });
    const bool fixed = fixture != fixtures_.end() && !StandsOut(detection, picture);
    event.repeats = event.repeats && (repeats || fixed);
    only_fixtures = only_fixtures && fixed;
    if (fixed) event.fixture = static_cast<int>(fixture - fixtures_.begin());
  }
  if (!only_fixtures) event.fixture.reset();
}

}  // namespace eyelid
