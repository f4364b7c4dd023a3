#include "testing/simulated_teacher.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace eyelid::test {
namespace {

constexpr float kConfidence = 0.8F;
constexpr float kMinVisibleShare = 0.4F;
constexpr float kSmallHeight = 0.1F;
constexpr Time kDropoutLength = 1s;
constexpr double kDropoutChance = 0.08;  // This doubles for small subjects, and again in the dark.
constexpr double kLowScoreChance = 0.08;
constexpr float kJitter = 0.05F;

struct FalsePositive {
  vision::Kind kind;
  Box box;
  double chance;  // The chance in each frame. One in four of these scores above kConfidence.
};
constexpr std::array kFalsePositives = {
    FalsePositive{vision::Kind::kPerson, {0.72F, 0.36F, 0.07F, 0.24F}, 0.008},
    FalsePositive{vision::Kind::kAnimal, {0.12F, 0.15F, 0.08F, 0.1F}, 0.004}};

class SimulatedTeacher : public vision::Teacher {
 public:
  explicit SimulatedTeacher(std::map<std::string, run::SceneOptions> scenes)
      : scenes_(std::move(scenes)) {}

  [[nodiscard]] std::string name() const override { return "a simulated teacher"; }
  [[nodiscard]] bool uses_pixels() const override { return false; }
  [[nodiscard]] std::vector<vision::Label> labels() const override {
    return {{"person", vision::Kind::kPerson, kConfidence},
            {"car", vision::Kind::kVehicle, kConfidence},
            {"dog", vision::Kind::kAnimal, kConfidence}};
  }

  std::vector<vision::Detection> Detect(const vision::TeacherInput& input) override {
    const run::SceneOptions& options = scenes_.at(std::string(input.source));
    if (source_ != input.source) scene_.emplace(options);
    source_ = input.source;
    const run::Scene& scene = scene_.value();
    const uint64_t seed = ~(options.seed << 16 | options.take);
    Random random(seed, input.frame_number);
    std::vector<vision::Detection> detections;
    for (const run::Scene::Presence& presence : scene.Present(input.frame_number)) {
      if (ShareCovered(presence.box, kWholePicture) < kMinVisibleShare) continue;
      const double dropout_chance = kDropoutChance * (presence.box.height < kSmallHeight ? 2 : 1) *
                                    (scene.IsDark(input.frame_number) ? 2 : 1);
      if (Random(seed << 32 | presence.actor, input.time / kDropoutLength).Chance(dropout_chance))
        continue;
      Box box = presence.box.Scaled(1 + random.Uniform(-kJitter, kJitter));
      box.x += box.width * random.Uniform(-kJitter, kJitter);
      box.y += box.height * random.Uniform(-kJitter, kJitter);
      detections.push_back({.label = static_cast<int>(presence.kind),
                            .score = random.Chance(kLowScoreChance)
                                         ? random.Uniform(0.4F, kConfidence)
                                         : random.Uniform(0.9F, 1),
                            .box = Intersection(box, kWholePicture)});
    }
    for (const FalsePositive& false_positive : kFalsePositives) {
      if (!random.Chance(false_positive.chance)) continue;
      detections.push_back({.label = static_cast<int>(false_positive.kind),
                            .score = random.Uniform(0.5F, 0.9F),
                            .box = false_positive.box});
    }
    return detections;
  }

 private:
  std::map<std::string, run::SceneOptions> scenes_;
  std::string source_;  // The file name of `scene_`.
  std::optional<run::Scene> scene_;
};

}  // namespace

std::unique_ptr<vision::Teacher> MakeSimulatedTeacher(
    std::map<std::string, run::SceneOptions> scenes) {
  return std::make_unique<SimulatedTeacher>(std::move(scenes));
}

}  // namespace eyelid::test
