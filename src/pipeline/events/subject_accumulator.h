#pragma once

#include <map>
#include <span>

#include "pipeline/events/subject.h"
#include "vision/types/sighting.h"

namespace eyelid::pipeline {

// Gathers the subjects of one event from its sightings.
class SubjectAccumulator {
 public:
  void Add(Time time, std::span<const vision::Sighting> sightings);

  [[nodiscard]] bool empty() const { return members_.empty(); }
  // In the order of their coming.
  [[nodiscard]] std::vector<Subject> Subjects() const;
  // Their labels, the most seen first.
  [[nodiscard]] std::vector<int> Labels() const;

 private:
  struct Member {
    Subject subject;
    std::map<int, float> votes;  // By label.
    int track = 0;
    bool at_rest = false;

    void Note(Time time, const vision::Sighting& sighting);
  };

  Member& MemberFor(const vision::Sighting& sighting, std::span<const vision::Sighting> present);

  std::vector<Member> members_;
};

}  // namespace eyelid::pipeline
