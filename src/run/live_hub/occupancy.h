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
// With no names, the groups that `wanted` covers.
std::vector<FindTerm> TermsOf(const std::vector<std::string>& find,
                              const vision::LabelFilter& wanted);

// Who is in one camera's view, by term and by zone.
class Occupancy {
 public:
  struct Reading {
    std::string term;
    std::string zone;     // Empty for the whole view.
    bool active = false;  // It counts only those who are on a visit.
    bool on = false;
  };

  // The terms must outlive it. The zones must be ones that Zoning accepts.
  Occupancy(std::span<const FindTerm> terms, std::span<const vision::Zone> zones);

  // Things at rest count even where the teacher has overlooked them.
  void Add(const pipeline::Observation& observation,
           std::span<const vision::StationaryObject> stationary_objects);
  void Clear();
  [[nodiscard]] std::vector<Reading> Readings() const;

 private:
  struct Gauge {
    Reading reading;
    const vision::LabelFilter* wanted = nullptr;
    uint32_t zone_bit = 0;
    std::optional<Time> first_missed;
  };
  std::vector<Gauge> gauges_;
};

}  // namespace eyelid::run
