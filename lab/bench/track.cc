// Checks lamp reading and tracking against their targets, with the same code as `eyelid light` and
// `eval track`.

#include <cmath>

#include "addons/lamps/slicer.h"
#include "lab/bench/bench_main.h"
#include "lab/bench/targets.h"
#include "lab/tracking/drift.h"
#include "lab/tracking/trials.h"
#include "vision/track/patch_tracker.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

// The row rates of the Luxapose camera, and of the Raspberry Pi camera that took the strips.
constexpr double kBeaconRowRate = 47'540;
constexpr double kStripRowRate = 1 / 9.13e-6;

class TrackTargets : public TargetTable {
 public:
  explicit TrackTargets(bool timed) : TargetTable("Benchmark", "Data"), timed_(timed) {}

  void Ms(const std::string& measure, double ms, double max_ms) {
    if (timed_) Check(measure + ", ms", ms, 0, max_ms);
  }

 private:
  bool timed_;
};

addons::Lamp TallestIn(const fs::path& picture) {
  addons::LampReader reader({.row_rate = kStripRowRate}, {.single_picture = true});
  reader.Read(video::MakeFrame(ReadBrightness(picture)));
  const std::vector<addons::Lamp> lamps = reader.All();
  return lamps.empty() ? addons::Lamp() : std::ranges::max(lamps, {}, &addons::Lamp::rows);
}

// Decodes two bits from each distance between dark valleys, by the rule of the recording's authors.
std::string PulseIntervalText(const addons::Lamp& lamp) {
  const std::vector<addons::Band> bands = addons::Slice(lamp.profile, kStripRowRate);
  std::string text;
  std::optional<double> last_valley;
  int symbols = 0;
  for (size_t i = 1; i + 1 < bands.size(); ++i) {
    if (bands[i].lit) continue;
    // The valley is the centroid of the dark band, weighted by depth.
    const auto dark =
        std::span(lamp.profile).subspan(std::lround(bands[i].start), std::lround(bands[i].rows));
    double moment = 0;
    double mass = 0;
    for (size_t y = 0; y < dark.size(); ++y) {
      const double depth = std::pow(std::ranges::max(dark) - dark[y], 2);
      moment += depth * static_cast<double>(y);
      mass += depth;
    }
    const double valley = std::round(bands[i].start) + moment / mass;
    if (last_valley) {
      if (symbols++ % 4 == 0) text += '\0';
      text.back() =
          static_cast<char>(4L * text.back() + std::lround((valley - *last_valley - 12) / 6.285));
    }
    last_valley = valley;
  }
  return text;
}

void MeasureRealLamps(const fs::path& folder, TrackTargets& targets) {
  const DiscoveryScore score = ScoreDiscovery(addons::DetectStripedLamps,
                                              ReadLampPictures(folder / "beacons"), kBeaconRowRate);
  targets.BeginRows("Discovery", "real");
  targets.Check("lamps found", score.found, 31, score.sources);
  targets.Check("false boxes", score.false_boxes, 0, 1);
  targets.Check("steady lamps taken", score.steady_taken, 0, 0);
  targets.Check("worst tone's error, Hz", score.worst_error_hz, 0, 150);
  targets.Ms("a picture", score.ms, 5);

  targets.BeginRows("Strips", "real");
  for (const std::string name : {"tone5k_1", "tone5k_2", "tone5k_3"})
    targets.Check(name + ", period in rows",
                  TallestIn(folder / "stripes" / (name + ".png")).period_rows.value_or(0), 21.7,
                  22.1);
  const std::string text = PulseIntervalText(TallestIn(folder / "stripes/check.png"));
  targets.Check(fmt::format("check.png reads {:?}", text), text == "check" ? 1 : 0, 1, 1);
}

void MeasureObjects(const fs::path& folder, TrackTargets& targets) {
  const std::vector<TrackClip> clips = ReadTrackClips(folder, SIZE_MAX);
  const auto mean = [&](const std::vector<std::string>& names) {
    DetectAndTrackScore total;
    const auto count = static_cast<double>(names.empty() ? clips.size() : names.size());
    for (const TrackClip& clip : clips) {
      if (!IsChosen(clip.name, names)) continue;
      const DetectAndTrackScore score = ScoreDetectAndTrack(vision::MakePatchTracker, clip, true);
      total = {total.success + score.success / count, total.calls + score.calls / count,
               total.ms + score.ms / count};
    }
    return total;
  };
  const DetectAndTrackScore all = mean({});
  targets.BeginRows("Objects, five clips", "real");
  targets.Check("success", all.success, 0.95, 1.001);
  targets.Check("frames with a call", all.calls, 0, 0.25);
  targets.Ms("an object", all.ms, 2);
  const DetectAndTrackScore calm = mean({"girl", "crossing", "car1"});
  targets.BeginRows("Objects, calm clips", "real");
  targets.Check("success", calm.success, 0.97, 1.001);
  targets.Check("frames with a call", calm.calls, 0, 0.12);
}

void MeasureGeneratedLamps(TrackTargets& targets) {
  targets.BeginRows("Discovery", "generated");
  targets.Ms("a picture",
             ScoreDiscovery(addons::DetectStripedLamps, GenerateLampPictures(12),
                            addons::LightOptions().RowRate())
                 .ms,
             5);
  for (const auto& [name, path] : run::LampPaths()) {
    const TrackClip clip = RenderLampPath(name, 120);
    const LampTrackScore track = TrackLamp(AllTrackers().back(), clip);
    targets.BeginRows("Following, " + name, "generated");
    targets.Check("overlap", track.overlap, 0.95, 1);
    targets.Check("covered", track.covered, 0.95, 1.001);
    targets.Ms("following", track.ms, 0.5);
    targets.Ms("decoding", DecodingMs(clip), 0.5);
  }
  for (const auto& [rows, noise] : {std::pair(240, 3.0), {240, 20.0}, {380, 3.0}}) {
    const run::LampVideo lamp_video({.lamps = 1,
                                     .path = run::LampPath::kLateral,
                                     .size_px = rows,
                                     .seconds = 30,
                                     .exposure_us = 100,
                                     .noise = noise,
                                     .seed = static_cast<uint64_t>(rows + noise)});
    const Reception got = Receive(lamp_video, {}, false);
    const double sent = Seconds(lamp_video.TimeOf(lamp_video.frame_count() - 1)) *
                            lamp_video.senders()[0].clock_rate / addons::kSecondsPerByte +
                        1;
    targets.BeginRows(fmt::format("Data, {} rows, noise {}", rows, noise), "generated");
    targets.Check("frames decoded",
                  static_cast<double>(got.frames_decoded) / static_cast<double>(got.frames_read),
                  0.95, 1);
    targets.Check("bytes received", static_cast<double>(got.bytes) / sent, 0.99, 1.005);
    targets.Check("right messages", got.messages_right, 1, 1);
    targets.Check("wrong messages", got.messages_wrong, 0, 0);
  }
}

// The arguments are "timed" or "untimed", and then the folder of real data if there is one.
bool Measure(Arguments arguments) {
  TrackTargets targets(arguments[0] == "timed");
  if (arguments.size() > 1) {
    MeasureRealLamps(fs::path(arguments[1]) / "light", targets);
    MeasureObjects(fs::path(arguments[1]) / "tracks", targets);
  }
  MeasureGeneratedLamps(targets);
  for (const double correlation : {0.0, 0.5, 0.8, 0.9}) {
    const AlarmScore score = ScoreAlarm(correlation, 1000);
    targets.BeginRows(fmt::format("Alarm, correlation {}", correlation), "simulated");
    targets.Check("false in 300 frames", score.false_alarms, 0, 0.01);
    targets.Check("warned before clipping", score.warned, 0.95, 1.001);
  }
  return targets.all_met();
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
