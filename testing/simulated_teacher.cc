#include "testing/simulated_teacher.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace eyelid::test {
namespace {

constexpr float kConfidence = 0.8F;
constexpr float kMinVisibleShare = 0.4F;
constexpr float kSmallHeight = 0.1F;
constexpr Time kLapse = 1s;
constexpr double kLapseChance = 0.08;  // Doubled for the small, and again in the dark.
constexpr double kWaverChance = 0.08;
constexpr float kJitter = 0.05F;

struct Phantom {
  vision::Kind kind;
  Box box;
  double chance;  // In each frame. It is sure of one in four.
};
constexpr std::array kPhantoms = {
    Phantom{vision::Kind::kPerson, {0.72F, 0.36F, 0.07F, 0.24F}, 0.008},
    Phantom{vision::Kind::kAnimal, {0.12F, 0.15F, 0.08F, 0.1F}, 0.004}};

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

  std::vector<vision::Detection> Detect(const vision::TeacherInput& query) override {
    const run::SceneOptions& options = scenes_.at(std::string(query.source));
    if (source_ != query.source) scene_.emplace(options);
    source_ = query.source;
    const run::Scene& scene = scene_.value();
    const uint64_t seed = ~(options.seed << 16 | options.take);
    Random random(seed, query.frame_number);
    std::vector<vision::Detection> detections;
    for (const run::Scene::Presence& presence : scene.Present(query.frame_number)) {
      if (ShareCovered(presence.box, kWholePicture) < kMinVisibleShare) continue;
      const double lapse_chance = kLapseChance * (presence.box.height < kSmallHeight ? 2 : 1) *
                                  (scene.IsDark(query.frame_number) ? 2 : 1);
      if (Random(seed << 32 | presence.actor, query.time / kLapse).Chance(lapse_chance)) continue;
      Box box = presence.box.Scaled(1 + random.Uniform(-kJitter, kJitter));
      box.x += box.width * random.Uniform(-kJitter, kJitter);
      box.y += box.height * random.Uniform(-kJitter, kJitter);
      detections.push_back({.label = static_cast<int>(presence.kind),
                            .score = random.Chance(kWaverChance) ? random.Uniform(0.4F, kConfidence)
                                                                 : random.Uniform(0.9F, 1),
                            .box = Intersection(box, kWholePicture)});
    }
    for (const Phantom& phantom : kPhantoms) {
      if (!random.Chance(phantom.chance)) continue;
      detections.push_back({.label = static_cast<int>(phantom.kind),
                            .score = random.Uniform(0.5F, 0.9F),
                            .box = phantom.box});
    }
    return detections;
  }

 private:
  std::map<std::string, run::SceneOptions> scenes_;
  std::string source_;  // Of the scene that is set up.
  std::optional<run::Scene> scene_;
};

}  // namespace

std::unique_ptr<vision::Teacher> MakeSimulatedTeacher(
    std::map<std::string, run::SceneOptions> scenes) {
  return std::make_unique<SimulatedTeacher>(std::move(scenes));
}

}  // namespace eyelid::test
