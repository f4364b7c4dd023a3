// Measures teacher calls and visits caught from a cold start, on real footage with recorded
// teachers.

#include <fmt/ranges.h>

#include <algorithm>

#include "base/temp_folder.h"
#include "lab/bench/bench_main.h"
#include "lab/gate/parallel.h"
#include "lab/gate/scoring.h"
#include "lab/gate/trial.h"
#include "run/demo/scene.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxWarmCalls = 90;
constexpr std::string_view kParkedCar = "parked_car_hour";

struct Row {
  std::string clip;
  // If this is empty the default labels apply, and scenery does not count as a visit.
  std::vector<std::string> find;
  std::optional<int> max_calls;
};

std::vector<Row> Rows() {
  const std::vector<std::string> traffic = {"car", "truck", "bus"};
  return {{"curtain", {"person"}, 50},
          {"canoe", {"person", "boat"}, 25},
          {"lobby", {"person"}, 66},
          {"room", {"person"}, 150},
          {"shaky_road", traffic, 80},
          {"car_park", traffic, 45},
          {"trail_quiet", {"person"}, 17},
          {"curtain_hour", {"person"}, 165},
          {std::string(kParkedCar), {}, 150},
          {"campus", {}, {}},
          {"park", {}, {}},
          {"windy_street", {}, {}},
          {"office", {}, {}},
          {"trail_people", {}, {}}};
}

run::ScanOptions OptionsFor(const Row& row, const fs::path& folder, const TempFolder& scratch) {
  if (row.clip != kParkedCar) return RecordedClip(folder, row.clip, row.find);
  constexpr Time kHour = 3600s;
  run::Scene(
      {.length = kHour,
       .rain = TimeSpan{.start = 1200s, .end = 1800s},
       .lamp = TimeSpan{.start = 2400s, .end = 3000s},
       .actors = {run::Standing(vision::Kind::kVehicle, {.start = 0s, .end = kHour}, 0.4F, 0.75F)}})
      .WriteVideo(scratch / "parked.mp4");
  return {.paths = {scratch / "parked.mp4"}, .teacher = std::string(vision::kColourTeacher)};
}

std::string Describe(const Score& score) {
  const int64_t missed = score.caught.whole - score.caught.part;
  return fmt::format("{}{}", score.calls, missed > 0 ? fmt::format(" ({} missed)", missed) : "");
}

// Prints the row, and returns whether every seed meets its targets. If `warm_up` is given, each
// seed first trains on that scan.
bool MeasureRow(const Row& row, const run::ScanOptions& options,
                const std::optional<run::ScanOptions>& warm_up = {}) {
  const std::array<std::function<storage::FullResults()>, 3> baselines = {
      [&] { return RunTrial(options, pipeline::GateMode::kOff); },
      [&] { return RunFrigateTrial(options); },
      [&] { return RunTrial(options, pipeline::GateMode::kMotion); }};
  std::vector<storage::FullResults> trials =
      InParallel(kFiveSeeds.size() + baselines.size(), [&](size_t job) {
        if (job >= kFiveSeeds.size()) return baselines.at(job - kFiveSeeds.size())();
        const TempFolder data;
        const auto learn = [&](run::ScanOptions part) {
          if (warm_up) part.data_dir = data.path();
          return RunTrial(part, pipeline::GateMode::kLearned, kFiveSeeds[job]);
        };
        if (warm_up) learn(*warm_up);
        return learn(options);
      });
  const Reference reference(trials.at(kFiveSeeds.size()));

  bool met = true;
  std::vector<std::string> calls;
  std::vector<int64_t> events;
  Time worst_delay{};
  for (const storage::FullResults& results : std::span(trials).first(kFiveSeeds.size())) {
    const Score score = ScoreScan(reference, results);
    calls.push_back(Describe(score));
    events.push_back(results.totals.events);
    worst_delay = std::max(worst_delay, score.WorstDelay());
    met = met && score.caught.part == score.caught.whole &&
          score.calls <= row.max_calls.value_or(results.frames_analysed);
  }
  fmt::print("| {} | {} | {} | {} | {} | {} | **{}** | {} | {:.1f} s | {}; {} |{}\n", row.clip,
             row.find.empty() ? "default" : fmt::format("{}", fmt::join(row.find, ",")),
             reference.results().frames_analysed, reference.visits().size(),
             Describe(ScoreScan(reference, trials.end()[-2])),
             Describe(ScoreScan(reference, trials.back())), fmt::join(calls, ", "),
             row.max_calls ? std::to_string(*row.max_calls) : "", Seconds(worst_delay),
             reference.results().totals.events, fmt::join(events, ", "), met ? "" : " FALLS SHORT");
  return met;
}

// The arguments are the folder of footage, then the clips to measure if not all.
bool Measure(Arguments arguments) {
  const Arguments chosen = arguments.subspan(1);
  fmt::print(
      "| Clip | `--find` | Frames | Visits | Frigate-style | Motion | Eyelid (5 seeds) | Target "
      "| Worst delay | Events: gate off; Eyelid |\n|---|---|---|---|---|---|---|---|---|---|\n");
  bool met = true;
  for (const Row& row : Rows()) {
    const TempFolder scratch;
    if (IsChosen(row.clip, chosen))
      met = MeasureRow(row, OptionsFor(row, arguments[0], scratch)) && met;
  }
  if (const Row row{"curtain_hour_warm", {"person"}, kMaxWarmCalls}; IsChosen(row.clip, chosen)) {
    run::ScanOptions first_half = RecordedClip(arguments[0], "curtain_hour", row.find);
    run::ScanOptions second_half = first_half;
    first_half.to = second_half.from = "30:00";
    met = MeasureRow(row, second_half, first_half) && met;
  }
  return met;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
