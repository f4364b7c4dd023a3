#include "events/still_events.h"

#include <algorithm>
#include <cmath>

#include "events/event_builder.h"
#include "track/resemblance.h"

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
// Three of a trail camera's longest bursts, so that a burst is not compared mostly with itself.
constexpr size_t kMostRecentFinds = 30;
// Lower than for a background, which is chosen to match the light and the weather.
constexpr float kSameThingResemblance = 0.5F;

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

void RecentFinds::MarkChanged(Observation& picture, Image thumbnail) {
  Picture added{.thumbnail = std::move(thumbnail)};
  for (Sighting& sighting : picture.sightings) {
    int alike = 0;
    int unlike = 0;
    for (const Picture& earlier : pictures_) {
      const auto same_spot = [&](const Box& box) {
        return Overlap(box, sighting.box) >= kRepeatOverlap;
      };
      if (std::ranges::none_of(earlier.boxes, same_spot)) continue;
      const float resemblance =
          Resemblance(added.thumbnail, earlier.thumbnail, sighting.box).value_or(0);
      ++(resemblance >= kSameThingResemblance ? alike : unlike);
    }
    sighting.stands_out = sighting.stands_out || unlike > alike;
    added.boxes.push_back(sighting.box);
  }
  pictures_.push_back(std::move(added));
  if (pictures_.size() > kMostRecentFinds) pictures_.pop_front();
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
  std::optional<int> shown;
  for (const Detection& detection : event.best_boxes) {
    const auto fixture = std::ranges::find_if(fixtures_, [&](const Fixture& known) {
      return known.label == detection.label &&
             ShareCovered(detection.box, known.box) >= kWithinFixture &&
             detection.box.height >= kLeastOfFixture * known.box.height;
    });
    if (fixture == fixtures_.end() || StandsOut(detection, picture)) return;
    shown = static_cast<int>(fixture - fixtures_.begin());
  }
  event.fixture = shown;
  event.repeats = shown.has_value();
}

}  // namespace eyelid
