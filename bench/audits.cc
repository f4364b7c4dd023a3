// Whether the audits' bound holds, with the real camera and hub and a gate that has been blinded.

#include <fmt/format.h>

#include "bench_main.h"
#include "eval/parallel.h"
#include "eval/rig.h"
#include "eval/scoring.h"
#include "scene/scene.h"
#include "teacher/colour_teacher.h"

namespace eyelid {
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
constexpr double kLeastHeld = 0.93;
constexpr double kLoosestCleanBound = 0.06;

// Gives out a blinded gate. If `mends`, it gives out the sound one after the first miss.
class Blinder : public Learner {
 public:
  Blinder(Gate sound, bool mends) : sound_(std::move(sound)), mends_(mends) {}

  std::optional<Gate> Learn(const Lesson& lesson) override {
    return mends_ && lesson.observation.IsMiss() ? std::optional(sound_) : std::nullopt;
  }
  [[nodiscard]] std::optional<Gate> gate() const override {
    Gate blind = sound_;
    blind.weights.head_bias = -1000;
    return blind;
  }
  [[nodiscard]] LearnerRecord record() const override { return {}; }

 private:
  Gate sound_;
  bool mends_;
};

class Simulation {
 public:
  Simulation() {
    SceneOptions scene{.width = kThumbnailWidth, .height = kThumbnailHeight, .frame_rate = 1};
    const Scene empty(scene);
    scene.actors = {Crossing(Kind::kPerson, {.start = -2s, .end = 2s + kPoses * 1s}, 0.85F)};
    scene.actors[0].height = kVisitorHeight;
    const Scene occupied(scene);
    for (int pose = 0; pose < kPoses; ++pose) {
      empty_.push_back(MakeFrame(empty.Render(pose)));
      occupied_.push_back(MakeFrame(occupied.Render(pose * kPoseStride % kPoses)));
    }
    Rig rig(*teacher_, wanted_, {.fps = kFps, .skip_pictures = true}, MakeLearner({}));
    rig.camera().BeginClip("yard");
    for (int64_t frame = 0; !rig.learner().gate(); ++frame) Show(rig, frame, false);
    sound_ = rig.learner().gate().value();
  }

  struct Outcome {
    Audit audit;
    double missed_share = 0;  // The truth.
  };
  // `busy` is about the share of the time with a visitor in view.
  Outcome Run(uint64_t seed, double busy, bool mends,
              const std::function<bool(int64_t frame, const Audit&)>& done) const {
    Random random(seed, 1'000);
    Rig rig(*teacher_, wanted_, {.fps = kFps, .skip_pictures = true, .seed = seed},
            std::make_unique<Blinder>(sound_, mends));
    rig.camera().BeginClip("yard");
    Outcome outcome;
    int64_t missed = 0;
    int frames_left = 0;
    for (int64_t frame = 0; !done(frame, outcome.audit); ++frame) {
      constexpr int kLongestVisit = 9;
      if (frames_left == 0 && frame > 1 && random.Chance(busy * 2 / (kLongestVisit + 1)))
        frames_left = random.Integer(1, kLongestVisit);
      Show(rig, frame, frames_left > 0);
      const Audit news = rig.camera().TakeAudit();
      outcome.audit += news;
      if (frames_left > 0) missed += news.skipped;
      frames_left = std::max(0, frames_left - 1);
    }
    outcome.missed_share = Tally{missed, outcome.audit.skipped}.Share();
    return outcome;
  }

 private:
  void Show(Rig& rig, int64_t number, bool occupied) const {
    Frame frame = (occupied ? occupied_ : empty_)[number % kPoses];
    frame.number = number;
    frame.time = FromSeconds(static_cast<double>(number) / kFps);
    rig.camera().Look(frame);
    rig.Settle();
  }

  std::unique_ptr<Teacher> teacher_ = MakeColourTeacher();
  Wanted wanted_{teacher_->labels(), {}, kConfidence};
  std::vector<Frame> empty_;
  std::vector<Frame> occupied_;
  Gate sound_;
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
      return simulation.Run(random.Next(), busy, run % 2 == 0,
                            [&](int64_t frame, const Audit&) { return frame == frames; });
    });
    Tally held;
    std::array<double, 3> percents{};
    for (const auto& [audit, missed_share] : outcomes) {
      held.Add(audit.MissedShareBound() >= missed_share);
      percents[0] += 100 * missed_share / kRuns;
      percents[1] += 100 * audit.MissedShare() / kRuns;
      percents[2] += 100 * audit.MissedShareBound() / kRuns;
    }
    const double clean =
        simulation
            .Run(seed, 0, false,
                 [](int64_t, const Audit& audit) { return audit.checked == kCleanChecks; })
            .audit.MissedShareBound();
    const bool seed_met = held.Share() >= kLeastHeld && clean <= kLoosestCleanBound;
    fmt::print("| {} | {} | {:.1f}% | {:.1f}% | {:.1f}% | {:.1f}% | {:.1f}% |{}\n", seed, kRuns,
               100 * held.Share(), percents[0], percents[1], percents[2], 100 * clean,
               seed_met ? "" : " FALLS SHORT");
    met = met && seed_met;
  }
  return met;
}

}  // namespace
}  // namespace eyelid

int main(int argc, char** argv) { return eyelid::BenchMain(argc, argv, eyelid::Measure); }
