// Measures visits caught in long generated scenes, with what real clips lack: hours of footage,
// rain, night, traffic, and subjects that are brief, small, slow or dull. The simulated teacher
// makes mistakes.

#include <fmt/ranges.h>

#include <functional>
#include <ranges>

#include "base/random.h"
#include "base/temp_folder.h"
#include "lab/bench/bench_main.h"
#include "lab/gate/parallel.h"
#include "lab/gate/scoring.h"
#include "lab/gate/trial.h"
#include "testing/live_simulation.h"
#include "testing/plain_scene.h"
#include "testing/simulated_teacher.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

constexpr int kVisits = 25;
constexpr Time kSpacing = 45s;
constexpr Time kLength = (kVisits + 1) * kSpacing;
constexpr Time kHalfway = kLength / 2 + kSpacing / 2;
// A few of these clips are too brief, or too often missed by the teacher, to count as visits.
constexpr int kTriggeredClips = 110;
constexpr double kMaxQuietCalls = 0.025;

// The generated videos of one camera.
struct Case {
  std::string name;
  std::map<std::string, run::SceneOptions> scenes;
  std::vector<std::string> find;
  bool in_total = true;  // Whether its calls count towards the target for quiet frames.
};

// Returns mostly greys and browns, like real coats.
std::array<uint8_t, 3> RandomCoat(Random& random) {
  const int grey = random.Integer(30, 190);
  const int tint = random.Chance(0.7) ? 20 : 60;
  const auto channel = [&] {
    return static_cast<uint8_t>(std::max(0, grey + random.Integer(-tint, tint)));
  };
  return {channel(), channel(), channel()};
}

run::Actor RandomVisitor(vision::Kind kind, Time start, Random& random) {
  const TimeSpan when{.start = start, .end = start + FromSeconds(random.Uniform(1, 10))};
  const float y = random.Uniform(0.55F, 0.98F);
  run::Actor actor = run::Crossing(kind, when, y, random.Chance(0.5));
  actor.coat = RandomCoat(random);
  return actor;
}

using Change = std::function<void(run::SceneOptions&, Random&)>;

Case LongScene(const std::string& name, uint64_t seed, const Change& change,
               std::vector<std::string> find = {}) {
  run::SceneOptions scene{.width = 480, .height = 270, .length = kLength, .seed = seed};
  Random random(seed);
  for (int visit = 1; visit <= kVisits; ++visit) {
    const auto kind = static_cast<vision::Kind>(random.Integer(0, 2));
    scene.actors.push_back(
        RandomVisitor(kind, visit * kSpacing + FromSeconds(random.Uniform(-10, 10)), random));
  }
  change(scene, random);
  return {name, {{"scene.mp4", scene}}, std::move(find)};
}

Change EachActor(const std::function<void(run::Actor&, Random&)>& change) {
  return [change](run::SceneOptions& scene, Random& random) {
    for (run::Actor& actor : scene.actors) change(actor, random);
  };
}

void Nightfall(run::SceneOptions& scene, Random& /*random*/) {
  scene.dusk = TimeSpan{.start = kLength / 8, .end = kHalfway - 2 * kSpacing};
  scene.infrared = kHalfway;
}

void RainAndLamp(run::SceneOptions& scene, Random& /*random*/) {
  scene.rain = TimeSpan{.start = kLength / 4, .end = 3 * kLength / 4};
  scene.lamp = TimeSpan{.start = kHalfway, .end = kLength};
}

void BusyRoad(run::SceneOptions& scene, Random& random) {
  for (run::Actor& actor : scene.actors) {
    if (actor.kind == vision::Kind::kVehicle)
      actor = RandomVisitor(vision::Kind::kPerson, actor.When().start, random);
  }
  for (Time time = 1s; time < kLength; time += FromSeconds(random.Uniform(2, 10))) {
    const bool far_lane = random.Chance(0.5);
    const TimeSpan when{.start = time, .end = time + FromSeconds(random.Uniform(1.5F, 3.5F))};
    scene.actors
        .emplace_back(
            run::Crossing(vision::Kind::kVehicle, when, far_lane ? 0.77F : 0.88F, far_lane))
        .coat = RandomCoat(random);
  }
}

void NewSpecies(run::Actor& actor, Random& random) {
  const bool late = actor.When().start > kHalfway;
  actor = RandomVisitor(late ? vision::Kind::kAnimal : vision::Kind::kVehicle, actor.When().start,
                        random);
  actor.bird = late;
}

// Makes the subject 8 to 19 pixels tall, in a frame of 270 rows.
void Shrink(run::Actor& actor, Random& random) { actor.height = random.Uniform(0.03F, 0.07F); }

// Makes the subject barely enter the view, slowly, and go back.
void Creep(run::Actor& actor, Random& /*random*/) {
  const run::Actor::Waypoint from = actor.path.front();
  actor.path = {from,
                {from.time + 8s, from.x < 0 ? 0.02F : 0.98F, from.y},
                {from.time + 16s, from.x, from.y}};
}

void StopAndWait(run::Actor& actor, Random& random) {
  const run::Actor::Waypoint from = actor.path.front();
  const float x = std::lerp(from.x, actor.path.back().x, random.Uniform(0.15F, 0.4F));
  actor.path = {from,
                {from.time + 1s, x, from.y},
                {from.time + 9s, x, from.y},
                {from.time + 10s, from.x, from.y}};
}

void SecondEntrant(run::SceneOptions& scene, Random& random) {
  for (size_t i = 0; i < kVisits; ++i) {
    const Time start = scene.actors[i].When().start;
    scene.actors[i] = RandomVisitor(vision::Kind::kPerson, start, random);
    StopAndWait(scene.actors[i], random);
    run::Actor second = RandomVisitor(vision::Kind::kAnimal, start + 6s, random);
    second.path.back().time = start + 6s + FromSeconds(random.Uniform(1, 3));
    scene.actors.push_back(second);
  }
}

// A shadow crosses on the same path every ten seconds. After three minutes, some of the crossings
// are by people as dark as the shadow.
Case RecurringShadow() {
  constexpr Time kPeriod = 10s;
  constexpr Time kFirstVisit = 180s;
  constexpr int kCrossingsPerVisit = 4;
  run::SceneOptions scene{.width = 480, .height = 270, .length = kLength, .seed = 10};
  Random random(scene.seed);
  for (Time start = kPeriod; start + kPeriod < kLength; start += kPeriod) {
    run::Actor& actor =
        scene.actors.emplace_back(run::Crossing(vision::Kind::kPerson, {start, start + 4s}, 0.88F));
    actor.shadow = start < kFirstVisit || start / kPeriod % kCrossingsPerVisit != 0;
    const auto level = [&] {
      return static_cast<uint8_t>(actor.shadow ? 40 : random.Integer(25, 55));
    };
    actor.coat = {level(), level(), level()};
  }
  return {.name = "shadow", .scenes = {{"scene.mp4", scene}}, .in_total = false};
}

// Imitates a trail camera's clips. The animal is in view from the first frame, by day or by night,
// and may stand for a while before it moves.
Case TriggeredClips() {
  Case clips{.name = "triggered", .in_total = false};
  Random random(0);
  for (int clip = 0; clip < kTriggeredClips; ++clip) {
    run::Actor animal = RandomVisitor(vision::Kind::kAnimal, {}, random);
    animal.height *= random.Uniform(0.5F, 2);
    animal.bird = random.Chance(0.3);
    animal.path[0].x = random.Uniform(0.1F, 0.9F);
    if (random.Chance(0.3))
      animal.path.insert(animal.path.begin() + 1,
                         {animal.When().end / 2, animal.path[0].x, animal.path[0].y});
    run::SceneOptions scene{.width = 480,
                            .height = 270,
                            .length = 10s,
                            .actors = {animal},
                            .seed = 100,
                            .take = static_cast<uint64_t>(clip)};
    if (random.Chance(0.4)) scene.infrared = Time{};
    clips.scenes[fmt::format("{:03}.mp4", clip)] = scene;
  }
  return clips;
}

std::vector<Case> Cases() {
  return {LongScene("infrared", 1, Nightfall),
          LongScene("knock", 2, [](run::SceneOptions& scene, Random&) { scene.knock = kHalfway; }),
          LongScene("rain", 3, RainAndLamp),
          LongScene("road", 4, BusyRoad, {"person", "animal"}),
          LongScene("species", 5, EachActor(NewSpecies)),
          LongScene("small", 6, EachActor(Shrink)),
          LongScene("slow", 7, EachActor(Creep)),
          LongScene("waiting", 8, EachActor(StopAndWait)),
          LongScene("second", 9, SecondEntrant),
          TriggeredClips(),
          RecurringShadow()};
}

// Each array has one entry for each seed.
struct Outcome {
  std::array<Ratio, kFiveSeeds.size()> caught;
  std::array<Ratio, kFiveSeeds.size()> quiet_calls;
  std::array<int64_t, kFiveSeeds.size()> calls{};
  Ratio periodic;  // The visits caught by as many periodic calls as the first seed made.

  Outcome& operator+=(const Outcome& other) {
    for (size_t i = 0; i < kFiveSeeds.size(); ++i) {
      caught[i] += other.caught[i];
      quiet_calls[i] += other.quiet_calls[i];
      calls[i] += other.calls[i];
    }
    periodic += other.periodic;
    return *this;
  }
};

// The videos take long to generate, so they are kept in `video_folder` between runs.
Outcome Run(const Case& footage, const fs::path& video_folder) {
  const fs::path folder = video_folder / footage.name;
  fs::create_directories(folder);
  for (const auto& [name, scene] : footage.scenes) {
    if (!fs::exists(folder / name)) run::Scene(scene).WriteVideo(folder / name);
  }
  const std::unique_ptr<vision::Teacher> teacher = test::MakeSimulatedTeacher(footage.scenes);
  const run::ScanOptions options{.paths = {folder}, .find = footage.find};
  const Reference reference(RunTrial(options, pipeline::GateMode::kOff, 0, teacher.get()), true);
  Outcome outcome;
  for (size_t i = 0; i < kFiveSeeds.size(); ++i) {
    const storage::FullResults results =
        RunTrial(options, pipeline::GateMode::kLearned, kFiveSeeds[i], teacher.get());
    const Score score = ScoreScan(reference, results);
    outcome.caught[i] = score.caught;
    outcome.quiet_calls[i] = score.quiet_calls;
    outcome.calls[i] = score.calls;
    if (i == 0)
      outcome.periodic =
          ScoreScan(reference, RunPeriodicTrial(options, results, teacher.get())).caught;
  }
  return outcome;
}

// Prints a row, and returns whether it meets the targets.
bool Print(const std::string& name, const Outcome& outcome, double max_quiet_calls = 1) {
  std::vector<int64_t> caught;
  std::vector<std::string> quiet;
  bool met = true;
  for (size_t i = 0; i < kFiveSeeds.size(); ++i) {
    caught.push_back(outcome.caught[i].part);
    quiet.push_back(fmt::format("{:.1f}%", 100 * outcome.quiet_calls[i].Share()));
    met = met && outcome.caught[i].part == outcome.caught[i].whole &&
          outcome.quiet_calls[i].Share() <= max_quiet_calls;
  }
  fmt::print("| {} | {} | {} | {} | {} | {} |{}\n", name, outcome.caught[0].whole,
             fmt::join(caught, ", "), fmt::join(outcome.calls, ", "), fmt::join(quiet, ", "),
             outcome.periodic.part, met ? "" : " FALLS SHORT");
  return met;
}

// Counts the visits that each have an event of their own. The two cases below are scored against
// the true visits, because a scan with the gate off would share their faults.
int64_t CountFound(std::span<const TimeSpan> visits, std::span<const TimeSpan> events) {
  const auto overlapping = [](std::span<const TimeSpan> spans, const TimeSpan& span) {
    return std::ranges::count_if(spans,
                                 [&](const TimeSpan& other) { return other.Overlaps(span); });
  };
  return std::ranges::count_if(visits, [&](const TimeSpan& visit) {
    return std::ranges::any_of(events, [&](const TimeSpan& event) {
      return event.Overlaps(visit) && overlapping(visits, event) == 1;
    });
  });
}

std::vector<TimeSpan> EvenVisits(Time first, Time period, Time length) {
  std::vector<TimeSpan> visits;
  visits.reserve(kVisits);
  for (int visit = 0; visit < kVisits; ++visit)
    visits.push_back({first + visit * period, first + visit * period + length});
  return visits;
}

struct EventTrial {
  int64_t found = 0;
  int64_t calls = 0;
};

// Returns whether every seed found every visit.
bool PrintEventTrials(const std::string& name, const std::function<EventTrial(uint64_t)>& run) {
  const std::vector<EventTrial> trials =
      InParallel(kFiveSeeds.size(), [&](size_t i) { return run(kFiveSeeds[i]); });
  const auto found = std::views::transform(trials, &EventTrial::found);
  const bool met = std::ranges::min(found) == kVisits;
  fmt::print("| {} | {} | {} | {} | | |{}\n", name, kVisits, fmt::join(found, ", "),
             fmt::join(std::views::transform(trials, &EventTrial::calls), ", "),
             met ? "" : " FALLS SHORT");
  return met;
}

// A person appears at the same spot in rippling water for 4 s in every 20 s.
bool MeasureReturning(const fs::path& video_path) {
  const std::vector<TimeSpan> visits = EvenVisits(15s, 20s, 4s);
  run::SceneOptions scene{.length = visits.back().end + 10s, .flooded = true, .seed = 11};
  for (const TimeSpan& visit : visits)
    scene.actors.push_back(run::Standing(vision::Kind::kPerson, visit, 0.5F, 0.95F));
  if (!fs::exists(video_path)) run::Scene(scene).WriteVideo(video_path);
  return PrintEventTrials("returning", [&](uint64_t seed) {
    const storage::FullResults results =
        RunTrial({.paths = {video_path}, .teacher = std::string(vision::kColourTeacher)},
                 pipeline::GateMode::kLearned, seed);
    std::vector<TimeSpan> events;
    for (const pipeline::Event& event : results.files.at(0).events) {
      if (!event.possible) events.push_back(event.span);
    }
    return EventTrial{CountFound(visits, events), results.frames_taught + results.crop_calls};
  });
}

// A live camera starts cold, with a visit before its first gate, and gets at most one response
// every 1.5 s.
bool MeasureLateResponses(const fs::path& video_path) {
  const std::vector<TimeSpan> visits = EvenVisits(600ms, 15s, 3s);
  if (!fs::exists(video_path)) test::WritePlainScene(video_path, visits, visits.back().end + 10s);
  return PrintEventTrials("late", [&](uint64_t seed) {
    const TempFolder data;
    const std::unique_ptr<vision::Teacher> teacher = vision::MakeColourTeacher();
    test::LiveSimulation simulation(*teacher, {.camera = {.seed = seed}, .data_dir = data.path()},
                                    {.sources = {video_path}});
    simulation.response_interval = 1500ms;
    simulation.Play();
    simulation.Wait(120s);
    std::vector<TimeSpan> events;
    for (const pipeline::Event& event : simulation.hub().Events({})) {
      if (!event.possible)
        events.push_back({event.span.start - test::LiveSimulation::kStart,
                          event.span.end - test::LiveSimulation::kStart});
    }
    return EventTrial{CountFound(visits, events),
                      simulation.hub().Report(false).cameras.at(0).stats.taught()};
  });
}

// The arguments are a folder for the videos, then the cases to measure if not all.
bool Measure(Arguments arguments) {
  const fs::path video_folder = arguments[0];
  const Arguments chosen = arguments.subspan(1);
  fs::create_directories(video_folder);
  std::vector<Case> cases = Cases();
  std::erase_if(cases, [&](const Case& footage) { return !IsChosen(footage.name, chosen); });
  const std::vector<Outcome> outcomes =
      InParallel(cases.size(), [&](size_t i) { return Run(cases[i], video_folder); });
  fmt::print(
      "| Scene | Visits | Caught (5 seeds) | Calls | Of quiet frames | Caught by as many periodic "
      "calls |\n|---|---|---|---|---|---|\n");
  bool met = true;
  Outcome total;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (!cases[i].in_total) continue;
    met = Print(cases[i].name, outcomes[i]) && met;
    total += outcomes[i];
  }
  if (chosen.empty()) met = Print("**all these**", total, kMaxQuietCalls) && met;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (!cases[i].in_total) met = Print(cases[i].name, outcomes[i]) && met;
  }
  if (IsChosen("returning", chosen)) met = MeasureReturning(video_folder / "returning.mp4") && met;
  if (IsChosen("late", chosen)) met = MeasureLateResponses(video_folder / "late.mp4") && met;
  return met;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
