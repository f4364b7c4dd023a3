#include "run/live_hub/occupancy.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace eyelid::run {
namespace {

bool HaveCommonLabel(const vision::LabelFilter& a, const vision::LabelFilter& b) {
  for (int label = 0; label < std::ssize(a.labels()); ++label) {
    if (a.Covers(label) && b.Covers(label)) return true;
  }
  return false;
}

}  // namespace

std::vector<FindTerm> TermsOf(const std::vector<std::string>& find,
                              const vision::LabelFilter& wanted) {
  std::vector<FindTerm> terms;
  for (std::string name :
       find.empty() ? std::vector<std::string>{"person", "vehicle", "animal"} : find) {
    name.erase(0, name.find_first_not_of(' '));
    name.erase(name.find_last_not_of(' ') + 1);
    name = LowerCase(name);
    const bool known =
        !find.empty() || std::ranges::find(wanted.labels(), vision::KindOf(name),
                                           &vision::Label::kind) != wanted.labels().end();
    if (!known || name.empty() || std::ranges::find(terms, name, &FindTerm::name) != terms.end())
      continue;
    terms.push_back({.name = name, .wanted = vision::LabelFilter(wanted.labels(), {name})});
  }
  return terms;
}

Occupancy::Occupancy(std::span<const FindTerm> terms, std::span<const vision::Zone> zones) {
  for (const FindTerm& term : terms) {
    for (const bool active : {false, true})
      gauges_.push_back({.reading = {.term = term.name, .active = active}, .wanted = &term.wanted});
    for (size_t i = 0; i < zones.size(); ++i) {
      const vision::Zone& zone = zones[i];
      if (zone.ignore ||
          !(zone.labels.empty() ||
            HaveCommonLabel(term.wanted, vision::LabelFilter(term.wanted.labels(), zone.labels))))
        continue;
      gauges_.push_back({.reading = {.term = term.name, .zone = zone.name},
                         .wanted = &term.wanted,
                         .zone_bit = 1U << i});
    }
  }
}

void Occupancy::Add(const pipeline::Observation& observation,
                    std::span<const vision::StationaryObject> stationary_objects) {
  for (Gauge& gauge : gauges_) {
    const auto fits = [&](const vision::Finding& finding) {
      return gauge.wanted->Covers(finding.label) &&
             (finding.zones & gauge.zone_bit) == gauge.zone_bit;
    };
    const bool seen =
        std::ranges::any_of(observation.sightings, [&](const vision::Sighting& sighting) {
          return fits(sighting) &&
                 (gauge.reading.active ? sighting.IsSubject() : sighting.confirmed);
        });
    const bool present =
        seen || (!gauge.reading.active &&
                 std::ranges::any_of(stationary_objects, fits, &vision::StationaryObject::finding));
    gauge.absence.Update(observation.time, present);
    gauge.reading.on = present || (gauge.reading.on && !gauge.absence.visit_over());
  }
}

void Occupancy::Clear() {
  for (Gauge& gauge : gauges_) gauge.reading.on = false;
}

std::vector<Occupancy::Reading> Occupancy::Readings() const {
  std::vector<Reading> readings(gauges_.size());
  std::ranges::transform(gauges_, readings.begin(), &Gauge::reading);
  return readings;
}

}  // namespace eyelid::run
