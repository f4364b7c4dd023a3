#pragma once

#include <deque>
#include <map>
#include <optional>

#include "base/image.h"
#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"

namespace eyelid::pipeline {

// The event in one picture, which counts by itself; nothing if the picture is empty.
std::optional<Event> FindPictureEvent(const Observation& picture);

// A part of the view that the teacher keeps taking for a subject, such as a stump for a bear.
struct Fixture {
  int label = 0;
  Box box;
};

// One view's latest pictures with a find. The background is made from pictures with none, so where
// every picture has an animal, only these can show that the pixels in a box change.
class RecentDetections {
 public:
  // Sets `stands_out` for each sighting that is unlike most earlier ones in the same spot.
  void MarkChanged(Observation& picture, Image thumbnail);

 private:
  struct Picture {
    Image thumbnail;
    std::vector<Box> boxes;
  };
  std::deque<Picture> pictures_;
};

// Finds the boxes that keep coming back, with unchanged pixels, in one camera's pictures. It is
// shown them all twice.
class RepeatDetector {
 public:
  void Count(const Event& event, const Observation& picture);
  // Between the two. A bus at its stop repeats too, but it is not in the background.
  const std::vector<Fixture>& FindFixtures();
  // Flags an event that shows nothing but fixtures, and links it to one of them.
  void Flag(Event& event, const Observation& picture) const;

 private:
  struct Cluster {
    vision::Detection first;
    int pictures = 0;
    int standing_out = 0;
  };
  // The earliest that it matches, or else the number of spots.
  [[nodiscard]] size_t SpotOf(const Box& box) const;

  std::vector<Cluster> spots_;
  std::multimap<std::pair<int, float>, size_t> by_size_and_place_;
  std::vector<Fixture> fixtures_;
};

}  // namespace eyelid::pipeline
