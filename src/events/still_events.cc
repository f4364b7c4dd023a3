#include "events/still_events.h"

#include <algorithm>
#include <utility>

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

struct Spot {
  Detection first;
  int pictures = 0;
  int standing_out = 0;
  const Event* last_counted = nullptr;
};

bool StandsOut(const Detection& detection, const Observation& picture) {
  return std::ranges::any_of(picture.sightings, [&](const Sighting& sighting) {
    return sighting.box == detection.box && sighting.stands_out;
  });
}

std::vector<Fixture> JoinFixtures(std::span<const Spot> spots) {
  std::vector<Fixture> fixtures;
  for (const Spot& spot : spots) {
    if (spot.pictures < kPicturesToRepeat || 2 * spot.standing_out > spot.pictures) continue;
    Fixture joined{.label = spot.first.label, .box = spot.first.box};
    std::erase_if(fixtures, [&](const Fixture& other) {
      const bool joins =
          other.label == joined.label &&
          Overlap(other.box.Scaled(kFixtureReach), spot.first.box.Scaled(kFixtureReach)) > 0;
      if (joins) joined.box = Hull(joined.box, other.box);
      return joins;
    });
    fixtures.push_back(joined);
  }
  return fixtures;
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

std::vector<Fixture> FlagRepeats(std::span<const PictureEvent> pictures) {
  std::vector<Spot> spots;
  std::vector<std::vector<size_t>> spots_by_event;
  for (const PictureEvent& picture : pictures) {
    std::vector<size_t>& own = spots_by_event.emplace_back();
    for (const Detection& detection : picture.event->best_boxes) {
      auto spot = std::ranges::find_if(spots, [&](const Spot& known) {
        return Overlap(known.first.box, detection.box) >= kRepeatOverlap;
      });
      if (spot == spots.end()) spot = spots.insert(spot, {.first = detection});
      own.push_back(spot - spots.begin());
      if (std::exchange(spot->last_counted, picture.event) == picture.event) continue;
      ++spot->pictures;
      if (StandsOut(detection, *picture.picture)) ++spot->standing_out;
    }
  }
  std::vector<Fixture> fixtures = JoinFixtures(spots);
  for (size_t i = 0; i < pictures.size(); ++i) {
    Event& event = *pictures[i].event;
    event.fixture.reset();
    event.repeats = true;
    bool only_fixtures = true;
    for (size_t box = 0; box < event.best_boxes.size(); ++box) {
      const Detection& detection = event.best_boxes[box];
      const bool repeats = spots[spots_by_event[i][box]].pictures >= kPicturesToRepeat;
      const auto fixture = std::ranges::find_if(fixtures, [&](const Fixture& known) {
        return known.label == detection.label &&
               ShareCovered(detection.box, known.box) >= kWithinFixture &&
               detection.box.height >= kLeastOfFixture * known.box.height;
      });
      const bool fixed = fixture != fixtures.end() && !StandsOut(detection, *pictures[i].picture);
      event.repeats = event.repeats && (repeats || fixed);
      only_fixtures = only_fixtures && fixed;
      if (fixed) event.fixture = static_cast<int>(fixture - fixtures.begin());
    }
    if (!only_fixtures) event.fixture.reset();
  }
  return fixtures;
}

}  // namespace eyelid
