// All that a camera does with a quiet frame once it is decoded.

#include "camera/camera.h"
#include "gate/random_gate.h"
#include "link/local_link.h"
#include "media/frame_source.h"
#include "parts.h"
#include "timing.h"

namespace eyelid {
namespace {

constexpr double kFps = 5;
constexpr Time kEmptyStart = 10s;

// A camera that is shown the same frames round and round, and told that nothing is there.
class QuietCamera {
 public:
  QuietCamera(GateMode mode, std::span<const Frame> frames)
      : frames_(frames), camera_("room", 0, {.gate = mode}, link_.Connect("room")) {
    Random random(0);
    Gate gate{.weights = RandomGate(random), .doubt = Doubt::kNone};
    gate.weights.head_bias = -1000;  // It costs what a learned one does, and never fires.
    Image view = BlankThumbnail();
    Scaler().Scale(frames[0], view);
    gate.views = {view};
    link_.Send(GateUpdate{.camera = "room", .version = 1, .gate = gate});
    camera_.Poll();
    camera_.BeginClip("room");
  }

  void operator()() {
    Frame frame = frames_[shown_ % frames_.size()];
    frame.time = FromSeconds(static_cast<double>(shown_++) / kFps);
    camera_.Look(frame);
    while (const std::optional<ToHub> message = link_.Receive()) {
      if (const auto* question = std::get_if<Question>(&*message))
        link_.Send(Answer{.id = question->id});
      camera_.Poll();
    }
  }

 private:
  std::span<const Frame> frames_;
  size_t shown_ = 0;
  LocalLink link_;
  Camera camera_;
};

}  // namespace

bool MeasureQuietFrame(const Setting& setting) {
  std::vector<Frame> frames;
  VideoReader reader(Record(setting.footage, Encodings()[0]).day.video);
  for (FrameSource source(reader, kFps, {.end = kEmptyStart}); auto frame = source.Next();)
    frames.push_back(*frame);
  QuietCamera learned(GateMode::kLearned, frames);
  QuietCamera motion(GateMode::kMotion, frames);
  Scaler scaler;
  MotionDetector detector;
  Image small(MotionDetector::kRows * 16 / 9, MotionDetector::kRows);
  Image thumbnail = BlankThumbnail();
  Scaler thumbnail_scaler;
  size_t next = 0;
  const auto detect = [&] {
    scaler.Scale(frames[next++ % frames.size()], small);
    detector.Detect(small);
  };
  const auto shrink = [&] { thumbnail_scaler.Scale(frames[next++ % frames.size()], thumbnail); };
  const std::vector<double> times = TimeSideBySide(
      51, static_cast<int>(frames.size()), {std::ref(learned), std::ref(motion), detect, shrink});
  fmt::print(
      "A quiet frame: {:.0f} µs, of which shrinking is {:.0f}. Under `--gate motion`: {:.0f} µs, "
      "of which the detector and its shrinking are {:.0f}.\n",
      1e6 * times[0], 1e6 * times[3], 1e6 * times[1], 1e6 * times[2]);
  TargetTable targets("Stage", "Against");
  targets.BeginRows("quiet frame", "`--gate motion`");
  targets.Check("of its time", times[0] / times[1], 0, 1);
  targets.BeginRows("quiet frame", "the motion detector alone");
  targets.Check("of its time", times[0] / times[2], 0, 1);
  return targets.all_met();
}

}  // namespace eyelid
