// Visits caught in long generated scenes, with what real clips lack: hours, rain, night, and
// subjects that are brief, small, slow or dim.

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "bench_main.h"
#include "core/random.h"
#include "core/scratch_folder.h"
#include "eval/scoring.h"
#include "eval/trial.h"
#include "scene/scene.h"
#include "teacher/colour_teacher.h"

namespace eyelid {
namespace {

constexpr int kVisits = 25;
constexpr Time kSpacing = 30s;
constexpr Time kLength = (kVisits + 1) * kSpacing;
constexpr Time kHalfway = kLength / 2;
constexpr double kLeastCaught = 0.98;

struct Case {
  std::string name;
  std::function<void(SceneOptions&)> change;
};

// Visitors of any kind, who cross in one to ten seconds.
SceneOptions OrdinaryScene(uint64_t seed) {
  SceneOptions scene{.width = 640, .height = 360, .length = kLength, .seed = seed};
  Random random(seed);
  for (int visit = 1; visit <= kVisits; ++visit) {
    const Time start = visit * kSpacing + FromSeconds(random.Uniform(-5, 5));
    const Span when{.start = start, .end = start + FromSeconds(random.Uniform(1, 10))};
    const auto kind = static_cast<Kind>(random.Integer(0, 2));
    const float y = random.Uniform(0.55F, 0.98F);
    scene.actors.push_back(Crossing(kind, when, y, random.Chance(0.5)));
  }
  return scene;
}

std::vector<Case> Cases() {
  const auto each_actor = [](auto change) {
    return [change](SceneOptions& scene) { std::ranges::for_each(scene.actors, change); };
  };
  return {{"rain and a lamp",
           [](SceneOptions& scene) {
             scene.rain = Span{.start = kLength / 4, .end = 3 * kLength / 4};
             scene.lamp = Span{.start = kHalfway, .end = kLength};
           }},
          {"nightfall",
           [](SceneOptions& scene) { scene.dusk = Span{.start = kLength / 8, .end = kHalfway}; }},
          {"knocked camera", [](SceneOptions& scene) { scene.knock = kHalfway + kSpacing / 2; }},
          {"small", each_actor([](Actor& actor) { actor.height *= 0.25F; })},
          {"small, at night",
           [each_actor](SceneOptions& scene) {
             scene.dusk = Span{.start = kLength / 8, .end = kLength / 4};
             each_actor([](Actor& actor) { actor.height *= 0.35F; })(scene);
           }},
          {"slow", each_actor([](Actor& actor) {
             // It only just comes into view, and goes back.
             const Actor::Waypoint from = actor.path.front();
             const Actor::Waypoint turn{
                 .time = from.time + 8s, .x = from.x < 0 ? 0.03F : 0.97F, .y = from.y};
             actor.path = {from, turn, {.time = from.time + 16s, .x = from.x, .y = from.y}};
           })},
          {"new species", each_actor([](Actor& actor) {
             const Kind kind = actor.When().start < kHalfway ? Kind::kVehicle : Kind::kAnimal;
             actor = Crossing(kind, actor.When(), actor.path[0].y);
           })}};
}

bool Measure(Arguments chosen) {
  fmt::print(
      "| Scene | Visits | Caught | Calls | Of frames | Events: gate off; learned | Worst delay "
      "|\n|---|---|---|---|---|---|---|\n");
  VisitScore total;
  uint64_t seed = 0;
  for (const Case& scene_case : Cases()) {
    SceneOptions scene = OrdinaryScene(++seed);
    if (!chosen.empty() && std::ranges::find(chosen, scene_case.name) == chosen.end()) continue;
    scene_case.change(scene);
    const ScratchFolder scratch;
    Scene(scene).WriteVideo(scratch / "scene.mp4");
    const ScanOptions options{.paths = {scratch / "scene.mp4"},
                              .teacher = std::string(kColourTeacher)};
    const ScanResults reference = RunTrial(options, GateMode::kOff);
    const ScanResults results = RunTrial(options, GateMode::kLearned, seed);
    const VisitScore score =
        ScoreVisits(FindVisits(reference.files[0].log, false), results.files[0].log);
    total.visits += score.visits;
    total.caught += score.caught;
    fmt::print("| {} | {} | {} | {} | {:.1f}% | {}; {} | {:.1f} s |\n", scene_case.name,
               score.visits, score.caught, results.frames_taught,
               100.0 * static_cast<double>(results.frames_taught) /
                   static_cast<double>(results.frames_analysed),
               reference.CountEvents(), results.CountEvents(), Seconds(score.worst_delay));
  }
  return total.caught >= kLeastCaught * total.visits;
}

}  // namespace
}  // namespace eyelid

int main(int argc, char** argv) { return eyelid::BenchMain(argc, argv, eyelid::Measure); }
