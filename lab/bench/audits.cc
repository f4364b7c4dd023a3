// Checks that the audits' bound on missed frames holds, with the real camera and hub and a gate
// that never fires.

#include <fmt/format.h>

#include "lab/bench/bench_main.h"
#include "lab/gate/local_pipeline.h"
#include "lab/gate/parallel.h"
#include "lab/gate/scoring.h"
#include "run/demo/scene.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::lab {
namespace {

constexpr size_t kRuns = 240;
// One frame every two seconds keeps a simulated hour cheap. Audits still come once a minute.
constexpr double kFps = 0.5;
// The visitor is too small to make a blob, so only audits find the frames that the gate skips. The
// teacher gives so small a subject a low score.
constexpr float kVisitorHeight = 0.07F;
constexpr float kConfidence = 0.2F;
constexpr int kPoses = 16;
// The visitor jumps about, since a small blob that moves steadily would trigger a teacher call.
constexpr int kPoseStride = 7;
constexpr int64_t kCleanChecks = 60;
constexpr double kMinHeld = 0.93;
constexpr double kMaxCleanBound = 0.06;

// Supplies a gate that never fires. With `repairs`, it supplies a working one after a miss.
class BlindedLearner : public pipeline::Learner {
 public:
  BlindedLearner(pipeline::Gate working_gate, bool repairs)
      : working_gate_(std::move(working_gate)), repairs_(repairs) {}

  std::optional<pipeline::Gate> Learn(const pipeline::Sample& sample) override {
    return repairs_ && sample.observation.IsMiss() ? std::optional(working_gate_) : std::nullopt;
  }
  [[nodiscard]] std::optional<pipeline::Gate> gate() const override {
    pipeline::Gate blind = working_gate_;
    blind.weights.head_bias = -1000;
    return blind;
  }
  [[nodiscard]] pipeline::LearnerStats stats() const override { return {}; }

 private:
  pipeline::Gate working_gate_;
  bool repairs_;
};

class Simulation {
 public:
  Simulation() {
    run::SceneOptions scene{
        .width = vision::kThumbnailWidth, .height = vision::kThumbnailHeight, .frame_rate = 1};
    const run::Scene empty(scene);
    scene.actors = {
        run::Crossing(vision::Kind::kPerson, {.start = -2s, .end = 2s + kPoses * 1s}, 0.85F)};
    scene.actors[0].height = kVisitorHeight;
    const run::Scene occupied(scene);
    for (int pose = 0; pose < kPoses; ++pose) {
      empty_.push_back(video::MakeFrame(empty.Render(pose)));
      occupied_.push_back(video::MakeFrame(occupied.Render(pose * kPoseStride % kPoses)));
    }
    LocalPipeline local(*teacher_, wanted_, {.fps = kFps, .skip_pictures = true},
                        {.learner = pipeline::MakeLearner({})});
    local.camera().BeginClip("yard");
    for (int64_t frame = 0; !local.learner().gate(); ++frame) Show(local, frame, false);
    working_gate_ = local.learner().gate().value();
  }

  struct Outcome {
    pipeline::AuditCounts audit;
    double missed_share = 0;  // The true share of skipped frames that held a visitor.
  };
  // `busy` is roughly the share of the time with a visitor in view.
  Outcome Run(uint64_t seed, double busy, bool repairs,
              const std::function<bool(int64_t frame, const pipeline::AuditCounts&)>& done) const {
    Random random(seed, 1'000);
    LocalPipeline local(*teacher_, wanted_, {.fps = kFps, .skip_pictures = true, .seed = seed},
                        {.learner = std::make_unique<BlindedLearner>(working_gate_, repairs)});
    local.camera().BeginClip("yard");
    Outcome outcome;
    int64_t missed = 0;
    int frames_left = 0;
    for (int64_t frame = 0; !done(frame, outcome.audit); ++frame) {
      constexpr int kMaxVisitFrames = 9;
      if (frames_left == 0 && frame > 1 && random.Chance(busy * 2 / (kMaxVisitFrames + 1)))
        frames_left = random.Integer(1, kMaxVisitFrames);
      Show(local, frame, frames_left > 0);
      const pipeline::AuditCounts new_counts = local.camera().TakeAudit();
      outcome.audit += new_counts;
      if (frames_left > 0) missed += new_counts.skipped;
      frames_left = std::max(0, frames_left - 1);
    }
    outcome.missed_share = Ratio{missed, outcome.audit.skipped}.Share();
    return outcome;
  }

 private:
  void Show(LocalPipeline& local, int64_t number, bool occupied) const {
    video::Frame frame = (occupied ? occupied_ : empty_)[number % kPoses];
    frame.number = number;
    frame.time = FromSeconds(static_cast<double>(number) / kFps);
    local.camera().ProcessFrame(frame);
    local.Drain();
  }

  std::unique_ptr<vision::Teacher> teacher_ = vision::MakeColourTeacher();
  vision::LabelFilter wanted_{teacher_->labels(), {}, kConfidence};
  std::vector<video::Frame> empty_;
  std::vector<video::Frame> occupied_;
  pipeline::Gate working_gate_;
};

bool Measure(Arguments /*arguments*/) {
  const Simulation simulation;
  fmt::print(
      "| Seed | Runs | Bound held | Mean share missed | Mean estimate | Mean bound | Bound after "
      "60 clean audits |\n|---|---|---|---|---|---|---|\n");
  bool met = true;
  for (const uint64_t seed : kSeeds) {
    const auto outcomes = InParallel(kRuns, [&](size_t run) {
      Random random(seed, run);
      // The bound is most likely to fail when the true share is near what clean audits give.
      const double busy = std::exp(random.Uniform(std::log(0.06F), std::log(0.5F)));
      const int64_t frames = random.Integer(300, 900);
      return simulation.Run(
          random.Next(), busy, run % 2 == 0,
          [&](int64_t frame, const pipeline::AuditCounts&) { return frame == frames; });
    });
    Ratio held;
    std::array<double, 3> percents{};
    for (const auto& [audit, missed_share] : outcomes) {
      held.Add(audit.MissedShareBound() >= missed_share);
      percents[0] += 100 * missed_share / kRuns;
      percents[1] += 100 * audit.MissedShare() / kRuns;
      percents[2] += 100 * audit.MissedShareBound() / kRuns;
    }
    const double clean = simulation
                             .Run(seed, 0, false,
                                  [](int64_t, const pipeline::AuditCounts& audit) {
                                    return audit.checked == kCleanChecks;
                                  })
                             .audit.MissedShareBound();
    const bool seed_met = held.Share() >= kMinHeld && clean <= kMaxCleanBound;
    fmt::print("| {} | {} | {:.1f}% | {:.1f}% | {:.1f}% | {:.1f}% | {:.1f}% |{}\n", seed, kRuns,
               100 * held.Share(), percents[0], percents[1], percents[2], 100 * clean,
               seed_met ? "" : " FALLS SHORT");
    met = met && seed_met;
  }
  return met;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
