#include "live/occupancy.h"

#include <algorithm>
#include <cctype>

#include "core/text.h"

namespace eyelid {
namespace {

bool Share(const Wanted& a, const Wanted& b) {
  for (int label = 0; label < std::ssize(a.labels()); ++label) {
    if (a.Covers(label) && b.Covers(label)) return true;
  }
  return false;
}

}  // namespace

std::vector<Term> TermsOf(const std::vector<std::string>& find, const Wanted& wanted) {
  std::vector<Term> terms;
  for (std::string name :
       find.empty() ? std::vector<std::string>{"person", "vehicle", "animal"} : find) {
    name.erase(0, name.find_first_not_of(' '));
    name.erase(name.find_last_not_of(' ') + 1);
    name = LowerCase(name);
    const bool known = !find.empty() || std::ranges::find(wanted.labels(), KindOf(name),
                                                          &Label::kind) != wanted.labels().end();
    if (!known || name.empty() || std::ranges::find(terms, name, &Term::name) != terms.end())
      continue;
    terms.push_back({.name = name, .wanted = Wanted(wanted.labels(), {name})});
  }
  return terms;
}

Occupancy::Occupancy(std::span<const Term> terms, std::span<const Zone> zones) {
  for (const Term& term : terms) {
    for (const bool active : {false, true})
      gauges_.push_back({.reading = {.term = term.name, .active = active}, .wanted = &term.wanted});
    for (size_t i = 0; i < zones.size(); ++i) {
      const Zone& zone = zones[i];
      if (zone.ignore ||
          !(zone.labels.empty() || Share(term.wanted, Wanted(term.wanted.labels(), zone.labels))))
        continue;
      gauges_.push_back({.reading = {.term = term.name, .zone = zone.name},
                         .wanted = &term.wanted,
                         .zone_bit = 1U << i});
    }
  }
}

void Occupancy::Add(const Observation& observation, std::span<const Vigil> vigils) {
  for (Gauge& gauge : gauges_) {
    const auto fits = [&](const Finding& finding) {
      return gauge.wanted->Covers(finding.label) &&
             (finding.zones & gauge.zone_bit) == gauge.zone_bit;
    };
    const bool seen = std::ranges::any_of(observation.sightings, [&](const Sighting& sighting) {
      return fits(sighting) && (gauge.reading.active ? sighting.IsSubject() : sighting.confirmed);
    });
    if (seen || (!gauge.reading.active && std::ranges::any_of(vigils, fits, &Vigil::thing))) {
      gauge.reading.on = true;
      gauge.first_missed.reset();
      continue;
    }
    gauge.first_missed = gauge.first_missed.value_or(observation.time);
    if (observation.time - *gauge.first_missed >= kVisitGap) gauge.reading.on = false;
  }
}

void Occupancy::Clear() {
  for (Gauge& gauge : gauges_) {
    gauge.reading.on = false;
    gauge.first_missed.reset();
  }
}

std::vector<Occupancy::Reading> Occupancy::Readings() const {
  std::vector<Reading> readings(gauges_.size());
  std::ranges::transform(gauges_, readings.begin(), &Gauge::reading);
  return readings;
}

}  // namespace eyelid
