// Teacher calls and visits caught, from a cold start, on real footage with recorded teachers.

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "bench_main.h"
#include "core/scratch_folder.h"
#include "eval/scoring.h"
#include "eval/trial.h"
#include "scene/scene.h"
#include "teacher/colour_teacher.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

constexpr std::array<uint64_t, 3> kSeeds = {0, 1, 2};
constexpr std::string_view kParkedCar = "parked_car_hour";

struct Row {
  std::string clip;
  std::vector<std::string> find;  // Empty for the default, where scenery does not make a visit.
  std::optional<int> most_calls;
};

std::vector<Row> Rows() {
  const std::vector<std::string> traffic = {"car", "truck", "bus"};
  return {{"curtain", {"person"}, 50},
          {"canoe", {"person", "boat"}, 25},
          {"lobby", {"person"}, 60},
          {"room", {"person"}, 150},
          {"shaky_road", traffic, 80},
          {"car_park", traffic, 45},
          {"trail_quiet", {"person"}, 15},
          {"curtain_hour", {"person"}, 150},
          {std::string(kParkedCar), {}, 150},
          {"campus", {}, {}},
          {"park", {}, {}},
          {"windy_street", {}, {}},
          {"office", {}, {}},
          {"trail_people", {}, {}}};
}

ScanOptions OptionsFor(const Row& row, const fs::path& folder, const ScratchFolder& scratch) {
  if (row.clip != kParkedCar) return RecordedClip(folder, row.clip, row.find);
  constexpr Time kHour = 3600s;
  Scene({.length = kHour,
         .rain = Span{.start = 1200s, .end = 1800s},
         .lamp = Span{.start = 2400s, .end = 3000s},
         .actors = {Standing(Kind::kVehicle, {.start = 0s, .end = kHour}, 0.4F, 0.75F)}})
      .WriteVideo(scratch / "parked.mp4");
  return {.paths = {scratch / "parked.mp4"}, .teacher = std::string(kColourTeacher)};
}

// Prints the row, and returns whether it meets its targets.
bool MeasureRow(const Row& row, const fs::path& folder) {
  const ScratchFolder scratch;
  const ScanOptions options = OptionsFor(row, folder, scratch);
  const ScanResults reference = RunTrial(options, GateMode::kOff);
  const auto visits = FindVisits(reference.files[0].log, row.find.empty());
  const auto describe = [&](const ScanResults& results) {
    const VisitScore score = ScoreVisits(visits, results.files[0].log);
    const int missed = score.visits - score.caught;
    return fmt::format("{}{}", results.frames_taught,
                       missed > 0 ? fmt::format(" ({} missed)", missed) : "");
  };

  bool met = true;
  std::vector<std::string> calls;
  std::vector<int64_t> events;
  Time worst_delay{};
  double training_s = 0;
  for (const uint64_t seed : kSeeds) {
    const ScanResults results = RunTrial(options, GateMode::kLearned, seed);
    const VisitScore score = ScoreVisits(visits, results.files[0].log);
    calls.push_back(describe(results));
    events.push_back(results.CountEvents());
    worst_delay = std::max(worst_delay, score.worst_delay);
    training_s += results.training_s / kSeeds.size();
    met = met && score.caught == score.visits &&
          results.frames_taught <= row.most_calls.value_or(results.frames_analysed);
  }
  fmt::print("| {} | {} | {} | {} | {} | **{}** | {} | {:.1f} s | {}; {} | {:.1f} s |{}\n",
             row.clip, row.find.empty() ? "default" : fmt::format("{}", fmt::join(row.find, ",")),
             reference.frames_analysed, visits.size(),
             describe(RunTrial(options, GateMode::kMotion)), fmt::join(calls, ", "),
             row.most_calls ? std::to_string(*row.most_calls) : "", Seconds(worst_delay),
             reference.CountEvents(), fmt::join(events, ", "), training_s,
             met ? "" : " FALLS SHORT");
  return met;
}

// The arguments are the folder of footage, then the clips to measure if not all.
bool Measure(Arguments arguments) {
  const Arguments chosen = arguments.subspan(1);
  fmt::print(
      "| Clip | `--find` | Frames | Visits | Calls, motion | Calls, learned (3 seeds) | Target "
      "| Worst delay | Events: gate off; learned | Training "
      "|\n|---|---|---|---|---|---|---|---|---|---|\n");
  bool met = true;
  for (const Row& row : Rows()) {
    if (!chosen.empty() && std::ranges::find(chosen, row.clip) == chosen.end()) continue;
    met = MeasureRow(row, arguments[0]) && met;
  }
  return met;
}

}  // namespace
}  // namespace eyelid

int main(int argc, char** argv) { return eyelid::BenchMain(argc, argv, eyelid::Measure); }
