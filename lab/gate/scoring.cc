#include "lab/gate/scoring.h"

#include <algorithm>
#include <map>
#include <set>

namespace eyelid::lab {
namespace {

constexpr size_t kMinFrames = 3;
// An object that the teacher finds for this long, and that never moves, is a fixture such as a
// statue or a stump.
constexpr Time kFixedAfter = 10s;

std::set<int> FixedTracks(std::span<const pipeline::Observation> log) {
  std::map<int, Time> first_found;
  std::set<int> fixed;
  std::set<int> moved;
  for (const pipeline::Observation& observation : log) {
    for (const vision::Sighting& sighting : observation.sightings) {
      if (sighting.Active()) moved.insert(sighting.track);
      if (sighting.verdict != vision::Verdict::kFound) continue;
      const Time since = first_found.try_emplace(sighting.track, observation.time).first->second;
      if (observation.time - since >= kFixedAfter) fixed.insert(sighting.track);
    }
  }
  std::erase_if(fixed, [&](int track) { return moved.contains(track); });
  return fixed;
}

// A subject too small to register as moving still counts. Otherwise our tracker's limits would hide
// our gate's misses.
bool Occupies(const vision::Sighting& sighting, const std::set<int>& fixed) {
  if (sighting.verdict != vision::Verdict::kFound) return false;
  return sighting.Active() ||
         (sighting.motion_state == vision::MotionState::kNeverMoved &&
          sighting.kind != vision::Kind::kVehicle && !fixed.contains(sighting.track));
}

void Extend(std::vector<Visit>& visits, size_t file, Time time, const Box& box) {
  if (visits.empty() || time - visits.back().frames.back() > vision::kVisitGap)
    visits.push_back({.file = file});
  Visit& visit = visits.back();
  if (visit.frames.empty() || visit.frames.back() != time) visit.frames.push_back(time);
  visit.height = std::max(visit.height, box.height);
}

std::vector<TimeSpan> EventSpans(const storage::FileResult& file) {
  std::vector<TimeSpan> spans;
  for (const pipeline::Event& event : file.events) {
    if (!file.is_picture && !event.possible && !event.stationary) spans.push_back(event.span);
  }
  return spans;
}

std::vector<TimeSpan> Overlapping(std::vector<TimeSpan> spans, const TimeSpan& span) {
  std::erase_if(spans, [&](const TimeSpan& other) { return !other.Overlaps(span); });
  return spans;
}

void ScoreEvents(const storage::FullResults& reference, const storage::FullResults& results,
                 Score& score) {
  double matches = 0;
  for (size_t file = 0; file < results.files.size(); ++file) {
    const std::vector<TimeSpan> right = EventSpans(reference.files.at(file));
    const std::vector<TimeSpan> ours = EventSpans(results.files[file]);
    for (const TimeSpan& span : ours)
      score.merges += std::max<int64_t>(0, std::ssize(Overlapping(right, span)) - 1);
    for (const TimeSpan& span : right) {
      const std::vector<TimeSpan> parts = Overlapping(ours, span);
      score.splits += std::max<int64_t>(0, std::ssize(parts) - 1);
      if (parts.size() != 1 || Overlapping(right, parts[0]).size() != 1) continue;
      ++matches;
      score.start_error_s += std::abs(Seconds(parts[0].start - span.start));
      score.end_error_s += std::abs(Seconds(parts[0].end - span.end));
    }
  }
  score.start_error_s /= matches;
  score.end_error_s /= matches;
}

}  // namespace

Reference::Reference(storage::FullResults results, bool by_kind) : results_(std::move(results)) {
  for (const storage::FileResult& file : results_.files) {
    const size_t number = occupied_.size();
    std::vector<Time>& occupied = occupied_.emplace_back();
    const std::set<int> fixed = FixedTracks(file.log);
    std::map<vision::Kind, std::vector<Visit>> visits;
    for (const pipeline::Observation& observation : file.log) {
      for (const vision::Sighting& sighting : observation.sightings) {
        if (!Occupies(sighting, fixed)) continue;
        occupied.push_back(observation.time);
        Extend(visits[by_kind ? sighting.kind : vision::Kind::kOther], number, observation.time,
               sighting.box);
      }
    }
    for (const auto& [kind, own] : visits) {
      std::ranges::copy_if(own, std::back_inserter(visits_), [&](const Visit& visit) {
        return file.is_picture || visit.frames.size() >= kMinFrames;
      });
    }
  }
}

bool Reference::IsQuiet(size_t file, Time time) const {
  const auto next = std::ranges::lower_bound(occupied_.at(file), time - vision::kVisitGap);
  return next == occupied_[file].end() || *next > time + vision::kVisitGap;
}

Ratio& Ratio::operator+=(const Ratio& other) {
  part += other.part;
  whole += other.whole;
  return *this;
}

Score ScoreScan(const Reference& reference, const storage::FullResults& results) {
  const auto was_shown = [&](size_t file, Time time) {
    return std::ranges::binary_search(results.files.at(file).log, time, {},
                                      &pipeline::Observation::time);
  };
  Score score{.calls = results.frames_taught + results.crop_calls};
  for (const Visit& visit : reference.visits()) {
    const auto shown =
        std::ranges::find_if(visit.frames, [&](Time time) { return was_shown(visit.file, time); });
    const bool caught = shown != visit.frames.end();
    score.caught.Add(caught);
    score.caught_by_size
        .at(std::ranges::lower_bound(kSizeLimits, std::min(visit.height, 1.0F)) -
            kSizeLimits.begin())
        .Add(caught);
    if (caught) score.delays.push_back(*shown - visit.frames.front());
  }
  std::ranges::sort(score.delays);
  for (size_t file = 0; file < results.files.size(); ++file) {
    for (const pipeline::Observation& frame : reference.results().files.at(file).log) {
      if (reference.IsQuiet(file, frame.time)) score.quiet_calls.Add(was_shown(file, frame.time));
    }
  }
  ScoreEvents(reference.results(), results, score);
  return score;
}

}  // namespace eyelid::lab
