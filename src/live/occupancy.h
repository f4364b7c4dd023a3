#pragma once

#include <span>

#include "core/zones.h"
#include "events/observation.h"

namespace eyelid {

// One of the names in --find.
struct Term {
  std::string name;
  Wanted wanted;
};
// With no names, the groups that `wanted` covers.
std::vector<Term> TermsOf(const std::vector<std::string>& find, const Wanted& wanted);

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
  Occupancy(std::span<const Term> terms, std::span<const Zone> zones);

  // Things at rest count even where the teacher has overlooked them.
  void Add(const Observation& observation, std::span<const Vigil> vigils);
  void Clear();
  [[nodiscard]] std::vector<Reading> Readings() const;

 private:
  struct Gauge {
    Reading reading;
    const Wanted* wanted = nullptr;
    uint32_t zone_bit = 0;
    std::optional<Time> first_missed;
  };
  std::vector<Gauge> gauges_;
};

}  // namespace eyelid
