#pragma once

#include <span>

#include "pipeline/events/observation.h"
#include "vision/types/zones.h"

namespace eyelid::run {

// One of the names in --find.
struct FindTerm {
  std::string name;
  vision::LabelFilter wanted;
};
// If `find` is empty, the terms are the groups (person, vehicle, animal) that the teacher has
// labels for.
std::vector<FindTerm> TermsOf(const std::vector<std::string>& find,
                              const vision::LabelFilter& wanted);

// Tracks whether one camera's view is occupied, for each term and zone.
class Occupancy {
 public:
  struct Reading {
    std::string term;
    std::string zone;     // Empty for the whole view.
    bool active = false;  // If true, only subjects that are on a visit count.
    bool on = false;
  };

  // The terms must outlive it. The zones must be ones that ZoneFilter accepts.
  Occupancy(std::span<const FindTerm> terms, std::span<const vision::Zone> zones);

  // Stationary objects count even when the teacher has missed them.
  void Add(const pipeline::Observation& observation,
           std::span<const vision::StationaryObject> stationary_objects);
  void Clear();
  [[nodiscard]] std::vector<Reading> Readings() const;

 private:
  struct Gauge {
    Reading reading;
    const vision::LabelFilter* wanted = nullptr;
    uint32_t zone_bit = 0;
    vision::AbsenceTimer absence;
  };
  std::vector<Gauge> gauges_;
};

}  // namespace eyelid::run
