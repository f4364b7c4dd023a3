// Times everything that a camera does with a quiet frame after decoding it.

#include "lab/bench/speed/parts.h"
#include "lab/bench/speed/timing.h"
#include "pipeline/camera/camera.h"
#include "pipeline/messages/local_link.h"
#include "testing/random_gate.h"
#include "video/media/frame_source.h"

namespace eyelid::lab {
namespace {

constexpr double kFps = 5;
constexpr Time kEmptyStart = 10s;

// A camera that processes the same frames in a loop, and gets an empty response to each request.
class QuietCamera {
 public:
  QuietCamera(pipeline::GateMode mode, std::span<const video::Frame> frames)
      : frames_(frames), camera_(0, {.gate = mode}, link_) {
    Random random(0);
    pipeline::Gate gate{.weights = test::RandomGate(random),
                        .fail_open = pipeline::FailOpenReason::kNone};
    gate.weights.head_bias = -1000;  // The gate costs as much as a learned one, but never fires.
    Image view = vision::BlankThumbnail();
    video::Scaler().Scale(frames[0], view);
    gate.views = {view};
    link_.Deliver(pipeline::GateUpdate{.version = 1, .gate = gate});
    camera_.Poll();
    camera_.BeginClip("room");
  }

  void operator()() {
    video::Frame frame = frames_[shown_ % frames_.size()];
    frame.time = FromSeconds(static_cast<double>(shown_++) / kFps);
    camera_.ProcessFrame(frame);
    while (const std::optional<pipeline::DetectRequest> request = link_.TakeRequest()) {
      link_.Deliver(pipeline::DetectResponse{.id = request->id});
      camera_.Poll();
    }
  }

 private:
  std::span<const video::Frame> frames_;
  size_t shown_ = 0;
  pipeline::LocalLink link_;
  pipeline::Camera camera_;
};

}  // namespace

bool MeasureQuietFrame(const Setting& setting) {
  std::vector<video::Frame> frames;
  video::VideoReader reader(Record(setting.footage, Encodings()[0]).day.video);
  for (video::FrameSource source(reader, kFps, {.end = kEmptyStart}); auto frame = source.Next();)
    frames.push_back(*frame);
  QuietCamera learned(pipeline::GateMode::kLearned, frames);
  QuietCamera motion(pipeline::GateMode::kMotion, frames);
  video::Scaler scaler;
  vision::MotionDetector detector;
  Image small(vision::MotionDetector::kRows * 16 / 9, vision::MotionDetector::kRows);
  Image thumbnail = vision::BlankThumbnail();
  video::Scaler thumbnail_scaler;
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

}  // namespace eyelid::lab
