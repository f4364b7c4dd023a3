#include "pipeline/events/picture_events.h"

#include <algorithm>
#include <cmath>

#include "pipeline/events/event_accumulator.h"
#include "vision/track/correlation.h"

namespace eyelid::pipeline {
namespace {

// Pictures are hours apart, so even a fixed object matches its background less well than in video.
constexpr float kMinBackgroundCorrelation = 0.7F;
constexpr int kPicturesToRepeat = 20;
// The overlap must be high, because animals on one path stand in nearly the same place.
constexpr float kRepeatOverlap = 0.8F;
// A teacher draws a row of trees now as one box and now as three, so clusters that touch when
// enlarged by this factor are one fixture.
constexpr float kFixtureReach = 1.3F;
constexpr float kWithinFixture = 0.7F;
// A box under this share of a fixture's height may be a visitor too small to show as foreground.
constexpr float kMinShareOfFixtureHeight = 0.5F;
// This is three of a trail camera's longest bursts, so that a burst is not compared mostly with
// itself.
constexpr size_t kMaxRecentPictures = 30;
// This is lower than the threshold against a background, which is chosen to match the light and the
// weather.
constexpr float kSameObjectCorrelation = 0.5F;

// Boxes that overlap by kRepeatOverlap are in the same height class, or in adjacent ones.
int HeightClass(const Box& box) {
  constexpr float kMinHeight = 1e-4F;
  return static_cast<int>(
      std::floor(std::log(std::max(box.height, kMinHeight)) / std::log(kRepeatOverlap)));
}

}  // namespace

vision::TrackChanges PictureSightings(const vision::View& view,
                                      std::span<const vision::Finding> findings) {
  vision::TrackChanges changes;
  for (const vision::Finding& finding : findings) {
    if (finding.verdict == vision::Verdict::kUnwanted) continue;
    vision::Sighting& sighting = changes.sightings.emplace_back(vision::Sighting{finding});
    sighting.motion_state = vision::MotionState::kMoving;
    sighting.confirmed = finding.verdict == vision::Verdict::kFound;
    sighting.is_foreground = vision::Correlation(view.thumbnail, view.background, finding.box) <
                             kMinBackgroundCorrelation;
  }
  return changes;
}

std::optional<Event> FindPictureEvent(const Observation& picture, const Names& names) {
  for (const vision::Verdict verdict : {vision::Verdict::kFound, vision::Verdict::kUnsure}) {
    std::vector<vision::Sighting> subjects;
    for (const vision::Finding& finding : picture.findings) {
      if (finding.verdict != verdict) continue;
      subjects.push_back({finding, static_cast<int>(subjects.size())});
      subjects.back().is_foreground = picture.IsForegroundAt(finding.box);
    }
    if (subjects.empty()) continue;
    EventAccumulator accumulator;
    accumulator.Add(Time{}, subjects);
    Event event = accumulator.Build(names);
    event.possible = verdict == vision::Verdict::kUnsure;
    return event;
  }
  return std::nullopt;
}

void RecentDetections::MarkChanged(Observation& picture, Image thumbnail) {
  Picture added{.thumbnail = std::move(thumbnail)};
  for (vision::Sighting& sighting : picture.sightings) {
    int alike = 0;
    int unlike = 0;
    for (const Picture& earlier : pictures_) {
      const auto same_place = [&](const Box& box) {
        return Iou(box, sighting.box) >= kRepeatOverlap;
      };
      if (std::ranges::none_of(earlier.boxes, same_place)) continue;
      const float correlation =
          vision::Correlation(added.thumbnail, earlier.thumbnail, sighting.box).value_or(0);
      ++(correlation >= kSameObjectCorrelation ? alike : unlike);
    }
    sighting.is_foreground = sighting.is_foreground || unlike > alike;
    added.boxes.push_back(sighting.box);
  }
  pictures_.push_back(std::move(added));
  if (pictures_.size() > kMaxRecentPictures) pictures_.pop_front();
}

size_t RepeatDetector::ClusterOf(const Box& box) const {
  const float reach = box.width * (1 / kRepeatOverlap - 1);
  size_t earliest = clusters_.size();
  for (int size = HeightClass(box) - 1; size <= HeightClass(box) + 1; ++size) {
    const auto end = by_size_and_place_.upper_bound({size, box.x + reach});
    for (auto near = by_size_and_place_.lower_bound({size, box.x - reach}); near != end; ++near) {
      if (near->second < earliest && Iou(clusters_[near->second].first.box, box) >= kRepeatOverlap)
        earliest = near->second;
    }
  }
  return earliest;
}

void RepeatDetector::Count(const Event& event) {
  std::vector<size_t> counted;
  for (const LabelledBox& detection : event.best_boxes) {
    const size_t cluster = ClusterOf(detection.box);
    if (cluster == clusters_.size()) {
      clusters_.push_back({.first = detection});
      by_size_and_place_.emplace(std::pair(HeightClass(detection.box), detection.box.x), cluster);
    }
    if (std::ranges::count(counted, cluster) > 0) continue;
    counted.push_back(cluster);
    ++clusters_[cluster].pictures;
    if (detection.is_foreground) ++clusters_[cluster].foreground_pictures;
  }
}

const std::vector<Fixture>& RepeatDetector::FindFixtures() {
  for (const Cluster& cluster : clusters_) {
    if (cluster.pictures < kPicturesToRepeat || 2 * cluster.foreground_pictures > cluster.pictures)
      continue;
    Fixture joined{.label = cluster.first.label, .box = cluster.first.box};
    std::erase_if(fixtures_, [&](const Fixture& other) {
      const bool joins =
          other.label == joined.label &&
          Iou(other.box.Scaled(kFixtureReach), cluster.first.box.Scaled(kFixtureReach)) > 0;
      if (joins) joined.box = BoundingBox(joined.box, other.box);
      return joins;
    });
    fixtures_.push_back(joined);
  }
  return fixtures_;
}

void RepeatDetector::Flag(Event& event) const {
  std::optional<int> shown;
  for (const LabelledBox& detection : event.best_boxes) {
    const auto fixture = std::ranges::find_if(fixtures_, [&](const Fixture& known) {
      return known.label == detection.label &&
             ShareCovered(detection.box, known.box) >= kWithinFixture &&
             detection.box.height >= kMinShareOfFixtureHeight * known.box.height;
    });
    if (fixture == fixtures_.end() || detection.is_foreground) return;
    shown = static_cast<int>(fixture - fixtures_.begin());
  }
  event.fixture = shown;
}

}  // namespace eyelid::pipeline
