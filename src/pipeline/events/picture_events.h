#pragma once

#include <deque>
#include <map>
#include <optional>

#include "base/image.h"
#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"

namespace eyelid::pipeline {

// Returns a sighting of each wanted finding. In a picture nothing is tracked, and whatever is found
// is a subject.
vision::TrackChanges PictureSightings(const vision::View& view,
                                      std::span<const vision::Finding> findings);

// Returns the event in one picture, without regard to its neighbours, or nothing if it is empty.
std::optional<Event> FindPictureEvent(const Observation& picture, const Names& names);

// A part of the view that the teacher keeps taking for a subject, such as a stump for a bear.
struct Fixture {
  std::string label;
  Box box;
};

// Keeps one view's latest pictures that had a detection. The background is made from pictures with
// none, so where every picture has an animal, only these can show that the pixels in a box change.
class RecentDetections {
 public:
  // Sets `is_foreground` for each sighting that is unlike most earlier ones in the same place.
  void MarkChanged(Observation& picture, Image thumbnail);

 private:
  struct Picture {
    Image thumbnail;
    std::vector<Box> boxes;
  };
  std::deque<Picture> pictures_;
};

// Finds the boxes that keep coming back, with unchanged pixels, in one camera's pictures. It takes
// two passes over the pictures: Count() for each, and then Flag() for each.
class RepeatDetector {
 public:
  void Count(const Event& event);
  // Call this between the two passes. A bus at its stop repeats too, but it differs from the
  // background, so it is no fixture.
  const std::vector<Fixture>& FindFixtures();
  // Flags an event that shows nothing but fixtures, and links it to one of them.
  void Flag(Event& event) const;

 private:
  struct Cluster {
    LabelledBox first;
    int pictures = 0;
    int foreground_pictures = 0;
  };
  // Returns the index of the earliest cluster that the box matches, or else the number of clusters.
  [[nodiscard]] size_t ClusterOf(const Box& box) const;

  std::vector<Cluster> clusters_;
  std::multimap<std::pair<int, float>, size_t> by_size_and_place_;
  std::vector<Fixture> fixtures_;
};

}  // namespace eyelid::pipeline
