#pragma once

#include <map>
#include <optional>

#include "events/event.h"
#include "events/observation.h"

namespace eyelid {

// The event in one picture, which counts by itself; nothing if the picture is empty.
std::optional<Event> FindStillEvent(const Observation& picture);

// A part of the view that the teacher keeps taking for a subject, such as a stump for a bear.
struct Fixture {
  int label = 0;
  Box box;
};

// Finds the boxes that keep coming back in one camera's pictures. It is shown them all twice.
class Repeats {
 public:
  void Count(const Event& event, const Observation& picture);
  // Between the two. A bus at its stop repeats too, but it is not in the background.
  const std::vector<Fixture>& FindFixtures();
  // Flags an event whose every box repeats, and links one that shows only a fixture to it.
  void Flag(Event& event, const Observation& picture) const;

 private:
  struct Spot {
    Detection first;
    int pictures = 0;
    int standing_out = 0;
  };
  // The earliest that it matches, or else the number of spots.
  [[nodiscard]] size_t SpotOf(const Box& box) const;

  std::vector<Spot> spots_;
  std::multimap<std::pair<int, float>, size_t> by_size_and_place_;
  std::vector<Fixture> fixtures_;
};

}  // namespace eyelid
