#pragma once

#include <map>
#include <span>

#include "core/sighting.h"
#include "events/subject.h"

namespace eyelid {

// Gathers the subjects of one event from its sightings.
class Roster {
 public:
  void Add(Time time, std::span<const Sighting> sightings);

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

    void Note(Time time, const Sighting& sighting);
  };

  Member& MemberFor(const Sighting& sighting, std::span<const Sighting> present);

  std::vector<Member> members_;
};

}  // namespace eyelid
