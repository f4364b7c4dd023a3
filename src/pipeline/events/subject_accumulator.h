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

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  // Returns the subjects in order of arrival.
  [[nodiscard]] std::vector<Subject> Subjects(const Names& names) const;
  // Returns the subjects' labels, the most seen first.
  [[nodiscard]] std::vector<std::string> Labels(const Names& names) const;

 private:
  struct Entry {
    int label = 0;
    vision::Trajectory path;
    std::vector<int> zones;
    std::map<int, float> votes;  // The sum of the scores for each label.
    int track = 0;
    bool stationary = false;

    void AddSighting(Time time, const vision::Sighting& sighting);
  };

  Entry& EntryFor(const vision::Sighting& sighting, std::span<const vision::Sighting> present);

  std::vector<Entry> entries_;
};

}  // namespace eyelid::pipeline
