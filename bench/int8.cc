// Whether the int8 gate ranks real frames as its float original does.
//
// Each gate is trained on every fourth frame of a clip's first half, and scored on all the rest.

#include <fmt/format.h>

#include <algorithm>

#include "bench_main.h"
#include "eval/rig.h"
#include "eval/trial.h"
#include "learn/exam.h"
#include "learn/float_gate.h"
#include "media/frame_source.h"

namespace eyelid {
namespace {

constexpr double kLargestGap = 0.005;
constexpr size_t kTrainingStride = 4;
constexpr int kSteps = 200;

// Keeps every lesson, and trains nothing.
class Collector : public Learner {
 public:
  explicit Collector(std::vector<Example>& examples) : examples_(examples) {}
  std::optional<Gate> Learn(const Lesson& lesson) override {
    examples_.push_back(Example::OfFrame(lesson.view, lesson.observation.sightings));
    return std::nullopt;
  }
  [[nodiscard]] std::optional<Gate> gate() const override { return std::nullopt; }
  [[nodiscard]] LearnerRecord record() const override { return {}; }

 private:
  std::vector<Example>& examples_;
};

std::vector<Example> ExamplesOf(const ScanOptions& options) {
  ScanListener silent;
  const Inputs inputs = InputsFor(options);
  const std::unique_ptr<Teacher> teacher = TeacherFor(options, inputs, silent);
  const Wanted wanted(teacher->labels(), options.find);
  std::vector<Example> examples;
  Rig rig(*teacher, wanted, {.gate = GateMode::kOff}, std::make_unique<Collector>(examples));
  VideoReader reader(options.paths[0]);
  rig.camera().BeginClip(inputs.files[0].name);
  FrameSource source(reader, options.camera.fps, {.end = Time::max()});
  while (const std::optional<Frame> frame = source.Next()) {
    rig.camera().Look(*frame);
    rig.Settle();
  }
  return examples;
}

bool Compare(const std::string& folder, const std::string& clip, const std::string& find) {
  std::vector<Example> examples = ExamplesOf(RecordedClip(folder, clip, {find}));
  for (size_t i = 0; i < examples.size(); ++i) {
    if (i >= examples.size() / 2 || i % kTrainingStride != 0) examples[i].role = Role::kHeldOut;
  }
  Random random(0);
  FloatGate exact({}, random);
  Network network(Quantise(exact.Train(examples, kSteps, random)));

  // Of empty frames, then of occupied ones.
  std::array<std::vector<Scored>, 2> float_scores;
  std::array<std::vector<Scored>, 2> int8_scores;
  for (const Example& example : examples) {
    if (example.role == Role::kTraining) continue;
    const size_t sort = example.occupied() ? 1 : 0;
    int8_scores[sort].push_back({std::ranges::max(network.Score(*example.view))});
    float_scores[sort].push_back({std::ranges::max(exact.Score(network.input()))});
  }
  const double float_auc = AreaUnderCurve(float_scores[1], float_scores[0]);
  const double int8_auc = AreaUnderCurve(int8_scores[1], int8_scores[0]);
  fmt::print("| {} | {} | {} | {:.4f} | {:.4f} | {:+.4f} |\n", clip, int8_scores[1].size(),
             int8_scores[0].size(), float_auc, int8_auc, int8_auc - float_auc);
  return std::abs(int8_auc - float_auc) <= kLargestGap;
}

bool Measure(Arguments arguments) {
  fmt::print(
      "| Clip | Occupied | Empty | AUC, float | AUC, int8 | Difference "
      "|\n|---|---|---|---|---|---|\n");
  bool met = true;
  for (const char* clip : {"curtain", "canoe", "lobby", "room", "windy_street"}) {
    met = Compare(arguments[0], clip, "person") && met;
  }
  for (const char* clip : {"shaky_road", "car_park"})
    met = Compare(arguments[0], clip, "car") && met;
  return met;
}

}  // namespace
}  // namespace eyelid

int main(int argc, char** argv) { return eyelid::BenchMain(argc, argv, eyelid::Measure); }
