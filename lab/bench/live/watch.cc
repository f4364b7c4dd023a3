// Measures many cameras in one process, in real time, with the real teacher.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/temp_folder.h"
#include "lab/bench/live/setup.h"
#include "lab/gate/parallel.h"
#include "lab/gate/scoring.h"
#include "lab/gate/trial.h"

namespace eyelid::lab {
namespace {

constexpr Time kWatched = std::chrono::minutes(5);
constexpr Time kMaxWaitAfter = std::chrono::minutes(15);

struct Outcome {
  size_t visits = 0;
  std::vector<double> delays_s;  // The delays from arrival to event, in ascending order.
  size_t lost = 0;
  size_t possible = 0;         // The lost visits that are listed as possible events.
  size_t unseen = 0;           // Visits that the teacher cannot see, left out of `visits`.
  double frames_analysed = 0;  // The share of the frames due that were analysed.
  int64_t calls = 0;
  int64_t dropped = 0;
  double call_s = 0;
  Time worst_lag{};
  double cores = 0;
};

// The visits were recorded on another encoding of the footage, so the teacher may not see them all
// in this one.
bool IsVisible(const VideoFeed& feed, TimeSpan visit, vision::Teacher& teacher) {
  run::ScanOptions options;
  options.paths = {feed.path};
  options.from =
      fmt::format("{:.1f}", Seconds(std::max(Time{}, visit.start - 3 * vision::kVisitGap)));
  options.to = fmt::format("{:.1f}", Seconds(visit.end + vision::kVisitGap));
  return !Reference(RunTrial(options, pipeline::GateMode::kOff, 0, &teacher)).visits().empty();
}

void Match(vision::Teacher& teacher, const VideoFeed& feed,
           const std::vector<pipeline::Event>& events, Outcome& outcome) {
  int64_t last_matched = 0;
  for (const TimeSpan& visit : feed.visits) {
    auto oldest_first = std::views::reverse(events);
    const auto during = [&](const pipeline::Event& candidate) {
      return candidate.span.Overlaps({candidate.origin + visit.start - vision::kVisitGap,
                                      candidate.origin + visit.end + vision::kVisitGap});
    };
    const auto event = std::ranges::find_if(oldest_first, [&](const pipeline::Event& candidate) {
      return !candidate.possible && during(candidate);
    });
    if (event == oldest_first.end() && !IsVisible(feed, visit, teacher)) {
      ++outcome.unseen;
      continue;
    }
    ++outcome.visits;
    if (event == oldest_first.end()) {
      ++outcome.lost;
      if (std::ranges::any_of(events, during)) ++outcome.possible;
      fmt::print(stderr, "Lost: {} at {} s.\n", feed.path.stem().string(), Seconds(visit.start));
    } else if (std::exchange(last_matched, event->id) != event->id) {
      outcome.delays_s.push_back(
          Seconds(event->confirmed - std::min(event->span.start, event->origin + visit.start)));
    }
  }
}

// Watches each feed as a camera named after its file.
Outcome Watch(vision::Teacher& teacher, const std::filesystem::path& data,
              const std::vector<VideoFeed>& feeds) {
  run::ScanOptions shared;
  shared.data_dir = data;
  run::LiveOptions live;
  for (const VideoFeed& feed : feeds) live.cameras[feed.path.stem()].source = feed.path;
  Clock clock;
  const Log log = LogToStandardError;
  run::LiveService service(teacher, shared, live, run::ConfigureCameras(shared, live), clock, log);
  const double cpu_before_s = UsageOf(getpid()).cpu_s;
  const Time start = clock.Now();
  service.Start();

  Outcome outcome;
  run::HubReport report;
  do {
    clock.Sleep(500ms, {});
    report = service.hub().Report(false);
    for (const run::CameraReport& camera : report.cameras)
      outcome.worst_lag = std::max(outcome.worst_lag, camera.lag);
  } while (clock.Now() - start < kWatched + kMaxWaitAfter &&
           std::ranges::any_of(
               report.cameras,
               [](const run::CameraReport& camera) {
                 return camera.state != run::CameraState::kEnded || camera.waiting > 0;
               }));
  outcome.cores = (UsageOf(getpid()).cpu_s - cpu_before_s) / Seconds(clock.Now() - start);

  double due = 0;
  for (const VideoFeed& feed : feeds) {
    Match(teacher, feed, service.hub().Events({.camera = feed.path.stem()}), outcome);
    due += Seconds(feed.length) * shared.camera.fps;
  }
  for (const run::CameraReport& camera : report.cameras) {
    outcome.frames_analysed += static_cast<double>(camera.stats.counts().analysed) / due;
    outcome.calls += camera.stats.taught();
    outcome.dropped += camera.stats.counts().dropped;
  }
  outcome.call_s = report.teacher_s / static_cast<double>(outcome.calls);
  std::ranges::sort(outcome.delays_s);
  return outcome;
}

double MedianDelayS(const Outcome& outcome) {
  return outcome.delays_s.at(outcome.delays_s.size() / 2);
}

void Print(const char* cameras, const Outcome& outcome) {
  fmt::print(
      "| Cameras | Visits found | Arrival to event, median | Longest | Frames analysed | Calls | "
      "Each | Dropped | Worst lag | Cores used |\n|---|---|---|---|---|---|---|---|---|---|\n"
      "| {} | {} of {} | {:.1f} s | {:.1f} s | {:.0f}% | {} | {:.2f} s | {} | {:.0f} s | {:.1f} "
      "|\n",
      cameras, outcome.visits - outcome.lost, outcome.visits, MedianDelayS(outcome),
      outcome.delays_s.back(), 100 * outcome.frames_analysed, outcome.calls, outcome.call_s,
      outcome.dropped, Seconds(outcome.worst_lag), outcome.cores);
  fmt::print(
      "\nOf those not found, listed as possible: {}. Left out, since the teacher does not see them "
      "in any case: {}.\n",
      outcome.possible, outcome.unseen);
}

}  // namespace

bool MeasureHouse(const LiveSetup& setup) {
  constexpr int kCamerasPerView = 4;
  constexpr double kMaxMedianS = 2;
  constexpr double kMinAnalysed = 0.99;
  // Neither offset divides the time between visits, so that arrivals do not all coincide.
  constexpr Time kBetweenCameras = 166s;
  constexpr Time kBetweenViews = 34s;
  const TempFolder folder;
  const std::unique_ptr<vision::Teacher> teacher = vision::LoadTeacher({});
  const std::vector<Composite> views = Composite::All(setup);
  const auto by_view = InParallel(views.size(), [&](size_t view) {
    std::vector<VideoFeed> feeds;
    std::vector<std::string> names;
    for (int i = 0; i < kCamerasPerView; ++i) {
      const Time start =
          Composite::kHalf + i * kBetweenCameras + static_cast<int>(view) * kBetweenViews;
      names.push_back(fmt::format("{}-{}", views[view].clip(), i));
      feeds.push_back(views[view].Cut({start, start + kWatched}, folder / (names[i] + ".mp4")));
    }
    views[view].Warm(*teacher, folder / "data", names);
    return feeds;
  });
  const auto all = std::views::join(by_view);
  const Outcome outcome = Watch(*teacher, folder / "data", {all.begin(), all.end()});
  Print("16, learned", outcome);
  return outcome.lost == 0 && MedianDelayS(outcome) < kMaxMedianS &&
         outcome.frames_analysed >= kMinAnalysed;
}

bool MeasureCold(const LiveSetup& setup) {
  const TempFolder folder;
  std::vector<VideoFeed> feeds;
  for (const Composite& view : Composite::All(setup))
    feeds.push_back(view.Cut({Composite::kHalf, Composite::kHalf + kWatched},
                             folder / (view.clip() + "-quiet.mp4")));
  for (const char* clip : {"room", "office"}) {
    const run::ScanOptions options = RecordedClip(setup.footage, clip, {});
    feeds.push_back({.path = options.paths[0],
                     .length = RunTrial(options, pipeline::GateMode::kOff).files[0].log.back().time,
                     .visits = VisitsIn(options)});
  }
  const Outcome outcome = Watch(*vision::LoadTeacher({}), folder / "data", feeds);
  Print("6, cold", outcome);
  return outcome.lost == 0;
}

}  // namespace eyelid::lab
