// Checks that the int8 gate ranks real frames as its float original does.
//
// Each gate is trained on every fourth frame of a clip's first half, and scored on all the rest.

#include <fmt/format.h>

#include <algorithm>

#include "lab/bench/bench_main.h"
#include "lab/gate/local_pipeline.h"
#include "lab/gate/trial.h"
#include "video/media/frame_source.h"
#include "vision/train/float_gate.h"
#include "vision/train/float_inference.h"
#include "vision/train/validation.h"

namespace eyelid::lab {
namespace {

constexpr double kMaxAucGap = 0.005;
constexpr size_t kTrainingStride = 4;
constexpr int kSteps = 200;

// A learner that collects every sample and trains nothing.
class Collector : public pipeline::Learner {
 public:
  explicit Collector(std::vector<vision::Example>& examples) : examples_(examples) {}
  std::optional<pipeline::Gate> Learn(const pipeline::Sample& sample) override {
    examples_.push_back(vision::Example::OfFrame(sample.view, sample.observation.sightings));
    return std::nullopt;
  }
  [[nodiscard]] std::optional<pipeline::Gate> gate() const override { return std::nullopt; }
  [[nodiscard]] pipeline::LearnerStats stats() const override { return {}; }

 private:
  std::vector<vision::Example>& examples_;
};

std::vector<vision::Example> ExamplesOf(const run::ScanOptions& options) {
  run::ScanListener silent;
  const run::Inputs inputs = run::InputsFor(options);
  const std::unique_ptr<vision::Teacher> teacher = run::TeacherFor(options, inputs, silent);
  const vision::LabelFilter wanted(teacher->labels(), options.find);
  std::vector<vision::Example> examples;
  LocalPipeline local(*teacher, wanted, {.gate = pipeline::GateMode::kOff},
                      {.learner = std::make_unique<Collector>(examples)});
  video::VideoReader reader(options.paths[0]);
  local.camera().BeginClip(inputs.files[0].name);
  video::FrameSource source(reader, options.camera.fps, {.end = Time::max()});
  while (const std::optional<video::Frame> frame = source.Next()) {
    local.camera().ProcessFrame(*frame);
    local.Drain();
  }
  return examples;
}

bool Compare(const std::string& folder, const std::string& clip, const std::string& find) {
  std::vector<vision::Example> examples = ExamplesOf(RecordedClip(folder, clip, {find}));
  for (size_t i = 0; i < examples.size(); ++i) {
    if (i >= examples.size() / 2 || i % kTrainingStride != 0)
      examples[i].split = vision::Split::kHeldOut;
  }
  Random random(0);
  vision::FloatGate float_gate({}, random);
  const vision::FloatWeights trained = float_gate.Train(examples, kSteps, random);
  vision::Network network(vision::Quantise(trained));

  // Index 0 holds the scores of empty frames, and index 1 those of occupied frames.
  std::array<std::vector<vision::WeightedScore>, 2> float_scores;
  std::array<std::vector<vision::WeightedScore>, 2> int8_scores;
  for (const vision::Example& example : examples) {
    if (example.split == vision::Split::kTraining) continue;
    const size_t group = example.occupied() ? 1 : 0;
    int8_scores[group].push_back({std::ranges::max(network.Score(*example.view))});
    float_scores[group].push_back(
        {std::ranges::max(vision::ScoreInFloat(trained, network.input()))});
  }
  const double float_auc = vision::AreaUnderCurve(float_scores[1], float_scores[0]);
  const double int8_auc = vision::AreaUnderCurve(int8_scores[1], int8_scores[0]);
  fmt::print("| {} | {} | {} | {:.4f} | {:.4f} | {:+.4f} |\n", clip, int8_scores[1].size(),
             int8_scores[0].size(), float_auc, int8_auc, int8_auc - float_auc);
  return std::abs(int8_auc - float_auc) <= kMaxAucGap;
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
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
