#include "lab/tracking/track_study.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lab/gate/parallel.h"
#include "lab/tracking/drift.h"
#include "lab/tracking/trials.h"
#include "run/lamp_job/proposals.h"

namespace eyelid::lab {
namespace {

constexpr std::array kPaths = {"lateral", "diagonal", "frontal"};
constexpr size_t kFrontal = 2;
// A tracker is kept if it follows at least half of a change of size, within a frame's time.
constexpr double kMinScaleFollowed = 0.5;
constexpr double kFrameMs = 1000.0 / 30;

Cell InPercent(double share) { return {100 * share, 1, "%"}; }

struct Tracked {
  std::string name;
  std::array<LampTrackScore, kPaths.size()> paths;
  std::optional<DetectAndTrackScore> objects;

  [[nodiscard]] double Mean(double LampTrackScore::* measure) const {
    return (paths[0].*measure + paths[1].*measure + paths[2].*measure) / 3;
  }
  [[nodiscard]] bool Scales() const {
    return std::abs(paths[kFrontal].scale_followed - 1) <= 1 - kMinScaleFollowed;
  }
};

DetectAndTrackScore MeanOverClips(const vision::TrackerFactory& factory,
                                  const std::vector<TrackClip>& clips) {
  DetectAndTrackScore mean;
  for (const TrackClip& clip : clips) {
    const DetectAndTrackScore score = ScoreDetectAndTrack(factory, clip, false);
    mean.success += score.success / static_cast<double>(clips.size());
    mean.ms += score.ms / static_cast<double>(clips.size());
  }
  return mean;
}

Section ScreeningOf(const std::vector<Tracked>& trackers) {
  Section section{
      .title = "Trackers",
      .paragraphs =
          {"On a generated lamp, each starts once from the discovered box, grown by 10 px a side. "
           "Overlap is with the true box, and covered is the share of frames in which none of the "
           "lamp "
           "is cut off. Scale is the share of the lamp's growth on the frontal path that the box "
           "follows.",
           "On the real objects, if any were given, each starts again from the true box on every "
           "tenth "
           "frame, and success is an overlap of 0.5. All see brightness only. The published "
           "screening "
           "drops the slow and those of fixed size; it names no tracker and no figure that we "
           "could set "
           "beside these."},
      .table = {.columns = {"Tracker", "Lamp, ms", "Lateral", "Diagonal", "Frontal", "Covered",
                            "Scale", "Screening", "Objects, ms", "Success"}}};
  for (const Tracked& tracker : trackers) {
    const double ms = tracker.Mean(&LampTrackScore::ms);
    const DetectAndTrackScore objects =
        tracker.objects.value_or(DetectAndTrackScore{.success = NAN, .ms = NAN});
    const char* by_speed = ms > kFrameMs ? "too slow" : "kept";
    section.table.rows.push_back({tracker.name,
                                  {ms, 2},
                                  {tracker.paths[0].overlap, 2},
                                  {tracker.paths[1].overlap, 2},
                                  {tracker.paths[kFrontal].overlap, 2},
                                  InPercent(tracker.Mean(&LampTrackScore::covered)),
                                  InPercent(tracker.paths[kFrontal].scale_followed),
                                  tracker.Scales() ? by_speed : "misses scale",
                                  {objects.ms, 2},
                                  InPercent(objects.success)});
  }
  return section;
}

void AddDrift(const Tracked& tracker, size_t path, Section& section) {
  const std::vector<LampTrackScore::Sample>& samples = tracker.paths.at(path).samples;
  const std::string name = fmt::format("{}, {}", tracker.name, kPaths.at(path));
  Plot plot{.name = fmt::format("gaps-{}-{}", tracker.name, kPaths.at(path)),
            .x_label = "Frame (" + name + ")",
            .y_label = "Gap, px",
            .series = {{"deviation, s"}, {"mean, m"}, {"top"}, {"bottom"}, {"left"}, {"right"}}};
  std::array<vision::LineFit, 6> fits;
  double clipped = 0;
  for (const auto& [frame, gaps] : samples) {
    const std::array values = {
        GapDeviation(gaps), MeanGap(gaps), gaps[0], gaps[1], gaps[2], gaps[3]};
    for (size_t i = 0; i < values.size(); ++i) {
      fits[i].Add(frame, values[i]);
      plot.series[i].points.push_back({static_cast<double>(frame), values[i]});
    }
    if (std::ranges::min(gaps) < 0) clipped += 1 / static_cast<double>(samples.size());
  }
  std::vector<Cell> row = {tracker.name, kPaths.at(path)};
  for (const vision::LineFit& side : std::span(fits).last(4)) row.emplace_back(side.mean(), 1);
  bool drifts = false;
  for (const vision::LineFit& fit : {fits[1], fits[0]}) {
    const SlopeTest test = TestSlope(fit);
    drifts = drifts || test.drifts;
    row.insert(row.end(),
               {{fit.mean(), 1}, {fit.Slope(), 3}, {fit.ResidualStdDev(), 1}, {test.t, 1}});
  }
  row.insert(row.end(), {drifts ? "rediscover" : "keep", InPercent(clipped)});
  section.table.rows.push_back(std::move(row));
  if (tracker.Scales()) section.plots.push_back(std::move(plot));
}

Section DriftOf(const std::vector<Tracked>& trackers) {
  Section section{
      .title = "Drift",
      .paragraphs = {"The same generated runs. A gap is how far the tracked box reaches beyond the "
                     "box discovered in "
                     "that frame, in pixels: 10 on every side is perfect. Their mean m shows "
                     "scale, and their "
                     "deviation s shows centring. A line is fitted to each against the frame, and "
                     "the published "
                     "rule rediscovers if a t-test rejects a slope of zero for either, at 95%. "
                     "Clipped is the share "
                     "of frames with a gap under zero. Those that follow scale are plotted."},
      .table = {.columns = {"Tracker", "Path", "Top", "Bottom", "Left", "Right", "m", "m, slope",
                            "m, scatter", "m, t", "s", "s, slope", "s, scatter", "s, t", "Verdict",
                            "Clipped"}}};
  for (const Tracked& tracker : trackers) {
    for (size_t path = 0; path < kPaths.size(); ++path) AddDrift(tracker, path, section);
  }
  return section;
}

class TrackLab {
 public:
  TrackLab(const TrackStudyOptions& options, const ProgressLog& log_progress)
      : options_(options), log_progress_(log_progress) {
    addons::LightOptions{.row_rate = options.row_rate}.Validate();
    if (!options.lamps.empty()) pictures_ = ReadLampPictures(options.lamps);
    pictures_.resize(std::min(pictures_.size(), Scaled(100, 1)));
    if (!options.objects.empty()) clips_ = ReadTrackClips(options.objects, Scaled(100, 3));
  }

  Study Run() {
    Study study{
        .title = "Discovery and tracking",
        .method =
            "The evaluation of Mederos-Barrera et al., Sensors 21(9), 2925, 2021, with Eyelid's "
            "methods "
            "beside theirs. Generated lamps are discs of 240 px or more in 1280x720, which send "
            "pseudo-random messages. Times are one thread's, on this machine."};
    if (Chosen("discovery")) study.sections.push_back(Discovery());
    if (Chosen("trackers")) {
      const std::vector<Tracked> trackers = Track();
      study.sections.insert(study.sections.end(), {ScreeningOf(trackers), DriftOf(trackers)});
    }
    if (Chosen("alarm")) study.sections.push_back(Alarms());
    if (Chosen("rate")) study.sections.push_back(Rates());
    return study;
  }

 private:
  [[nodiscard]] size_t Scaled(double count, size_t min_count) const {
    return std::max(min_count, static_cast<size_t>(std::lround(count * options_.effort)));
  }
  [[nodiscard]] bool Chosen(const std::string& name) const {
    const bool chosen = options_.only.empty() || std::ranges::count(options_.only, name) > 0;
    if (chosen) log_progress_(name);
    return chosen;
  }

  [[nodiscard]] Section Discovery() const {
    const std::vector<LampPicture> generated = GenerateLampPictures(Scaled(12, 1));
    const auto& methods = run::LampDetectors();
    const size_t sets = pictures_.empty() ? 1 : 2;
    Section section{
        .title = "Discovery",
        .paragraphs =
            {"A source is found if it is named, by its tone or a packet, in a box that overlaps "
             "the true "
             "one by 0.5. Times include the test of each proposal. Published: a recall of about "
             "87% with "
             "either kind of proposal, and Selective Search ten times as slow as Edge Boxes."},
        .table = {.columns = {"Method", "Data", "Sources", "Found", "Recall", "False", "ms"}}};
    section.table.rows = InParallel(sets * methods.size(), [&](size_t job) -> std::vector<Cell> {
      const auto& [name, discover] = methods[job / sets];
      const bool real = job % sets == 1;
      const DiscoveryScore score =
          real ? ScoreDiscovery(discover, pictures_, options_.row_rate)
               : ScoreDiscovery(discover, generated, addons::LightOptions().RowRate());
      return {name,
              real ? "real" : "generated",
              {1.0 * score.sources, 0},
              {1.0 * score.found, 0},
              InPercent(1.0 * score.found / score.sources),
              {1.0 * score.false_boxes, 0},
              {score.ms, 1}};
    });
    return section;
  }

  [[nodiscard]] std::vector<Tracked> Track() const {
    std::vector<TrackClip> lamp_clips;
    lamp_clips.reserve(kPaths.size());
    for (const char* path : kPaths)
      lamp_clips.push_back(RenderLampPath(path, std::min<size_t>(Scaled(60, 4), 60)));
    const std::vector<NamedTracker> trackers = AllTrackers();
    return InParallel(trackers.size(), [&](size_t job) {
      const NamedTracker& tracker = trackers[job];
      Tracked tracked{.name = tracker.name};
      for (size_t path = 0; path < kPaths.size(); ++path)
        tracked.paths.at(path) = TrackLamp(tracker, lamp_clips[path]);
      if (!clips_.empty() && !tracker.lamps_only)
        tracked.objects = MeanOverClips(tracker.factory, clips_);
      return tracked;
    });
  }

  [[nodiscard]] Section Alarms() const {
    constexpr std::array kCorrelations = {0.0, 0.5, 0.8, 0.9};
    Section section{
        .title = "The t-test and the edge alarm, asked on every frame",
        .paragraphs =
            {"Simulated gaps of 8 deviations, whose noise is correlated from frame to frame. False "
             "alarms "
             "are in 300 frames with no drift. Warnings are before a gap that closes by 0.2 "
             "deviations a "
             "frame first cuts the target. The t-test is for a report; the camera uses the alarm."},
        .table = {.columns = {"Correlation", "t-test, false", "Alarm, false", "Alarm, warned",
                              "Lead, frames"}}};
    section.table.rows = InParallel(kCorrelations.size(), [&](size_t job) -> std::vector<Cell> {
      const AlarmScore score =
          ScoreAlarm(kCorrelations.at(job), static_cast<int>(Scaled(2000, 10)));
      return {{kCorrelations.at(job), 1},
              InPercent(score.false_t_tests),
              InPercent(score.false_alarms),
              InPercent(score.warned),
              {score.median_lead_frames, 0}};
    });
    return section;
  }

  [[nodiscard]] Section Rates() const {
    constexpr double kBitsInByte = 8;
    const auto seconds = static_cast<double>(Scaled(20, 1));
    const run::LampVideo lamp_video({.lamps = 1,
                                     .path = run::LampPath::kFrontal,
                                     .seconds = seconds,
                                     .seconds_each_way = 10,
                                     .decoys = false});
    const auto& methods = run::LampDetectors();
    const std::vector<Reception> receptions = InParallel(2 * methods.size(), [&](size_t job) {
      return Receive(
          lamp_video,
          {.detect = methods[job / 2].second, .deadline = job % 2 == 0 ? Time{} : Time::max()},
          true);
    });
    Section section{
        .title = "Data rate",
        .paragraphs = {fmt::format(
            "A generated lamp on the frontal path sends {:.0f} bit/s for {} s. The receiver "
            "loses the frames that come while it is busy. It discovers in every frame that it "
            "takes, or discovers once and follows, as published. Published: a gain of up to "
            "2100%. Where discovery takes less than a frame, there is nothing to gain.",
            kBitsInByte / addons::kSecondsPerByte, seconds)},
        .table = {.columns = {"Discovery", "Frames, discovering", "Frames, following",
                              "bit/s, discovering", "bit/s, following", "Gain"}}};
    for (size_t i = 0; i < methods.size(); ++i) {
      const Reception& discovering = receptions[2 * i];
      const Reception& tracking = receptions[2 * i + 1];
      const auto rate = [&](const Reception& one) {
        return kBitsInByte * static_cast<double>(one.distinct_bytes) / seconds;
      };
      section.table.rows.push_back({methods[i].first,
                                    {static_cast<double>(discovering.frames_read), 0},
                                    {static_cast<double>(tracking.frames_read), 0},
                                    {rate(discovering), 1},
                                    {rate(tracking), 1},
                                    {100 * (rate(tracking) / rate(discovering) - 1), 0, "%"}});
    }
    return section;
  }

  const TrackStudyOptions& options_;
  const ProgressLog& log_progress_;
  std::vector<LampPicture> pictures_;
  std::vector<TrackClip> clips_;
};

}  // namespace

const std::vector<std::string>& TrackExperiments() {
  static const std::vector<std::string> names = {"discovery", "trackers", "alarm", "rate"};
  return names;
}

Study StudyTracking(const TrackStudyOptions& options, const ProgressLog& log_progress) {
  return TrackLab(options, log_progress).Run();
}

}  // namespace eyelid::lab
