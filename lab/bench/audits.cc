// Whether the audits' bound holds, with the real camera and hub and a gate that has been blinded.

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
// Too small to make a blob, so that only audits find what the gate skips. The teacher gives
// something so small a low score.
constexpr float kVisitorHeight = 0.07F;
constexpr float kConfidence = 0.2F;
constexpr int kPoses = 16;
constexpr int kPoseStride = 7;  // The visitor jumps about, since a speck that travels gets a look.
constexpr int64_t kCleanChecks = 60;
constexpr double kMinHeld = 0.93;
constexpr double kLoosestCleanBound = 0.06;

// Gives out a blinded gate. If `mends`, it gives out the sound one after the first miss.
class Blinder : public pipeline::Learner {
 public:
  Blinder(pipeline::Gate sound, bool mends) : sound_(std::move(sound)), mends_(mends) {}

  std::optional<pipeline::Gate> Learn(const pipeline::Sample& lesson) override {
    return mends_ && lesson.observation.IsMiss() ? std::optional(sound_) : std::nullopt;
  }
  [[nodiscard]] std::optional<pipeline::Gate> gate() const override {
    pipeline::Gate blind = sound_;
    blind.weights.head_bias = -1000;
    return blind;
  }
  [[nodiscard]] pipeline::LearnerStats stats() const override { return {}; }

 private:
  pipeline::Gate sound_;
  bool mends_;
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
    LocalPipeline rig(*teacher_, wanted_, {.fps = kFps, .skip_pictures = true},
                      {.learner = pipeline::MakeLearner({})});
    rig.camera().BeginClip("yard");
    for (int64_t frame = 0; !rig.learner().gate(); ++frame) Show(rig, frame, false);
    sound_ = rig.learner().gate().value();
  }

  struct Outcome {
    pipeline::AuditCounts audit;
    double missed_share = 0;  // The truth.
  };
  // `busy` is about the share of the time with a visitor in view.
  Outcome Run(uint64_t seed, double busy, bool mends,
              const std::function<bool(int64_t frame, const pipeline::AuditCounts&)>& done) const {
    Random random(seed, 1'000);
    LocalPipeline rig(*teacher_, wanted_, {.fps = kFps, .skip_pictures = true, .seed = seed},
                      {.learner = std::make_unique<Blinder>(sound_, mends)});
    rig.camera().BeginClip("yard");
    Outcome outcome;
    int64_t missed = 0;
    int frames_left = 0;
    for (int64_t frame = 0; !done(frame, outcome.audit); ++frame) {
      constexpr int kLongestVisit = 9;
      if (frames_left == 0 && frame > 1 && random.Chance(busy * 2 / (kLongestVisit + 1)))
        frames_left = random.Integer(1, kLongestVisit);
      Show(rig, frame, frames_left > 0);
      const pipeline::AuditCounts news = rig.camera().TakeAudit();
      outcome.audit += news;
      if (frames_left > 0) missed += news.skipped;
      frames_left = std::max(0, frames_left - 1);
    }
    outcome.missed_share = Ratio{missed, outcome.audit.skipped}.Share();
    return outcome;
  }

 private:
  void Show(LocalPipeline& rig, int64_t number, bool occupied) const {
    video::Frame frame = (occupied ? occupied_ : empty_)[number % kPoses];
    frame.number = number;
    frame.time = FromSeconds(static_cast<double>(number) / kFps);
    rig.camera().ProcessFrame(frame);
    rig.Drain();
  }

  std::unique_ptr<vision::Teacher> teacher_ = vision::MakeColourTeacher();
  vision::LabelFilter wanted_{teacher_->labels(), {}, kConfidence};
  std::vector<video::Frame> empty_;
  std::vector<video::Frame> occupied_;
  pipeline::Gate sound_;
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
      // Around the bound that clean audits give, which is where it is most likely to fail.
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
    const bool seed_met = held.Share() >= kMinHeld && clean <= kLoosestCleanBound;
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
