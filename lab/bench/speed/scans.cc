// Times whole runs of `eyelid scan` against other programs on the same file.

#include <cmath>
#include <regex>

#include "lab/bench/bench_main.h"
#include "lab/bench/process.h"
#include "lab/bench/speed/parts.h"
#include "output/results/publish.h"

namespace eyelid::lab {
namespace {

constexpr double kMaxMegabytes = 1200;
// The slowest runs cover only these parts of the video, and their times are extrapolated.
constexpr Time kUngatedPart = 30s;
constexpr TimeSpan kRivalsPart = {180s, 300s};

struct Run {
  Usage usage;
  std::vector<TimeSpan> events;
  storage::ScanInfo info;
};

Run RunEyelid(const Setting& setting, const std::filesystem::path& video, const TempFolder& folder,
              std::vector<std::string> words = {}) {
  const std::filesystem::path out = folder / video.stem();
  words.insert(words.begin(),
               {setting.eyelid, "scan", video, "--data-dir", folder / "data", "--out", out});
  Run run{.usage = UsageOf(words)};
  const storage::FullResults results = output::ReadResults(out);
  run.info = static_cast<const storage::ScanInfo&>(results);
  for (const pipeline::Event& event : results.files.at(0).events) {
    if (!event.possible) run.events.push_back(event.span);
  }
  return run;
}

Run RunDvrScan(const Setting& setting, const LongVideo& day, TimeSpan part,
               std::vector<std::string> words) {
  const auto seconds = [](Time time) { return fmt::format("{}s", Seconds(time)); };
  words.insert(words.begin(), {setting.dvr_scan, "-i", day.video, "--scan-only", "--quiet", "-st",
                               seconds(part.start), "-et", seconds(part.end)});
  Run run{.usage = UsageOf(words)};
  for (double* spent : {&run.usage.seconds, &run.usage.cpu_s})
    *spent *= Seconds(day.length) / Seconds(part.Length());
  const std::string& text = run.usage.output;
  const std::regex stamp(R"((\d\d):(\d\d):(\d\d\.\d+))");
  std::vector<Time> times;
  for (std::sregex_iterator at(text.begin(), text.end(), stamp), end; at != end; ++at)
    times.push_back(FromSeconds(3600 * std::stod(at->str(1)) + 60 * std::stod(at->str(2)) +
                                std::stod(at->str(3))));
  for (size_t i = 0; i + 1 < times.size(); i += 2) run.events.push_back({times[i], times[i + 1]});
  return run;
}

Run RunFfmpeg(const LongVideo& day) {
  return {.usage = UsageOf({"ffmpeg", "-nostdin", "-i", day.video, "-f", "null", "-"})};
}

// Counts the spans in `some` that overlap any span in `others`.
double Overlapping(std::span<const TimeSpan> some, std::span<const TimeSpan> others) {
  return static_cast<double>(std::ranges::count_if(some, [&](const TimeSpan& one) {
    return std::ranges::any_of(others, [&](const TimeSpan& other) { return one.Overlaps(other); });
  }));
}

void BeginRuns() {
  fmt::print(
      "| Run | Time | CPU | Peak memory | Visits | Other events | Calls | Teacher | Training "
      "|\n|---|---|---|---|---|---|---|---|---|\n");
}

Run Show(const std::string& name, const LongVideo& day, Run run) {
  const Usage& usage = run.usage;
  fmt::print(
      "| {} | {:.1f} s | {:.0f} s | {:.0f} MB | {} of {} | {} | {} | {:.1f} s | {:.1f} s |\n", name,
      usage.seconds, usage.cpu_s, usage.megabytes, Overlapping(day.visits, run.events),
      day.visits.size(),
      static_cast<double>(run.events.size()) - Overlapping(run.events, day.visits),
      run.info.frames_taught, run.info.teacher_s, run.info.training_s);
  return run;
}

void CheckScan(const Run& run, const LongVideo& day, TargetTable& targets) {
  const auto visits = static_cast<double>(day.visits.size());
  targets.Check("visits found", Overlapping(day.visits, run.events), visits, visits);
  targets.Check("peak memory, MB", run.usage.megabytes, 0, kMaxMegabytes);
}

}  // namespace

bool MeasureColdScans(const Setting& setting) {
  const LongVideo day = Record(setting.footage, Encodings()[0]).day;
  // This run also downloads the teacher, which should not count in the timed scan.
  const Run ungated = RunEyelid(setting, day.video, {},
                                {"--gate", "off", "--to", std::to_string(Seconds(kUngatedPart))});
  const double ungated_s = ungated.info.wall_s * Seconds(day.length) / Seconds(kUngatedPart);
  BeginRuns();
  const Run cold = Show("`scan`, cold", day, RunEyelid(setting, day.video, {}));
  Show("`ffmpeg`", day, RunFfmpeg(day));
  fmt::print("| `scan --gate off`, extrapolated | {:.0f} s |\n", ungated_s);
  LongVideo part = day;
  std::erase_if(part.visits, [](const TimeSpan& visit) { return !visit.Overlaps(kRivalsPart); });
  const Run rival = Show("DVR-Scan, extrapolated", part, RunDvrScan(setting, day, kRivalsPart, {}));
  Show("DVR-Scan, `-df 8 -fs 29`", day,
       RunDvrScan(setting, day, {0s, day.length}, {"-df", "8", "-fs", "29"}));
  TargetTable targets("Run", "Footage");
  targets.BeginRows("cold", "1080p");
  targets.Check("times as fast as DVR-Scan", rival.usage.seconds / cold.usage.seconds, 5, INFINITY);
  targets.Check("times as fast as `--gate off`", ungated_s / cold.usage.seconds, 20, INFINITY);
  CheckScan(cold, day, targets);
  return targets.all_met();
}

bool MeasureWarmScans(const Setting& setting) {
  bool met = true;
  for (const Encoding& encoding : Encodings()) {
    const auto [day, warm_up] = Record(setting.footage, encoding);
    const TempFolder folder;
    RunEyelid(setting, warm_up.video, folder, {"--teacher", warm_up.teacher});
    BeginRuns();
    const Run warm = Show("`scan`, warm", day,
                          RunEyelid(setting, day.video, folder, {"--teacher", day.teacher}));
    const Run decoding = Show("`ffmpeg`", day, RunFfmpeg(day));
    TargetTable targets("Run", "Footage");
    targets.BeginRows("warm", encoding.name);
    targets.Check("of ffmpeg's time", warm.usage.seconds / decoding.usage.seconds, 0, 1.2);
    CheckScan(warm, day, targets);
    met = targets.all_met() && met;
  }
  return met;
}

bool MeasureTraining(const Setting& setting) {
  storage::Costs costs;
  for (const uint64_t seed : kSeeds) {
    costs += RunEyelid(setting, setting.footage / "curtain.mp4", {},
                       {"--find", "person", "--seed", std::to_string(seed)})
                 .info;
  }
  fmt::print("Three cold scans of curtain: {} calls in {:.1f} s, and {:.1f} s of training.\n",
             costs.frames_taught, costs.teacher_s, costs.training_s);
  TargetTable targets("Run", "Footage");
  targets.BeginRows("cold", "curtain");
  targets.Check("training, of the teacher's time", costs.training_s / costs.teacher_s, 0, 0.25);
  return targets.all_met();
}

}  // namespace eyelid::lab
