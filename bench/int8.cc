// Whether the int8 gate ranks real frames as its float original does.
//
// Each gate is trained on every fourth frame of a clip's first half, and scored on all the rest.

#include <fmt/format.h>

#include <algorithm>

#include "bench_main.h"
#include "eval/scoring.h"
#include "eval/trial.h"
#include "gate/background.h"
#include "gate/input.h"
#include "gate/restlessness.h"
#include "learn/learner.h"
#include "media/frame_source.h"

namespace eyelid {
namespace {

constexpr double kLargestGap = 0.005;
constexpr size_t kTrainingStride = 4;

std::vector<Example> ExamplesOf(const ScanOptions& options) {
  const std::vector<Observation> log = RunTrial(options, GateMode::kOff).files[0].log;
  VideoReader reader(options.paths[0]);
  FrameSource source(reader, options.camera.fps, {.end = Time::max()});
  Scaler scaler;
  Background background;
  Restlessness restlessness;
  std::vector<Example> examples;
  while (const std::optional<Frame> frame = source.Next()) {
    const auto view = std::make_shared<View>();
    view->time = frame->time;
    scaler.Scale(*frame, view->thumbnail);
    if (examples.empty()) background.Replace(view->thumbnail, ~Cells());
    view->background = background.picture();
    view->restlessness = restlessness.levels();
    const Example& example = examples.emplace_back(view, log.at(examples.size()).sightings);
    background.Update(view->thumbnail, ~example.rejected);
    if (examples.size() > 1)
      restlessness.Update(view->thumbnail, examples.end()[-2].view->thumbnail, ~example.rejected);
  }
  return examples;
}

bool Compare(const std::string& folder, const std::string& clip, const std::string& find) {
  Learner learner(0);
  std::vector<Example> held_out;
  const std::vector<Example> examples = ExamplesOf(RecordedClip(folder, clip, {find}));
  for (size_t i = 0; i < examples.size(); ++i) {
    if (i < examples.size() / 2 && i % kTrainingStride == 0) {
      learner.Add(examples[i]);
    } else {
      held_out.push_back(examples[i]);
    }
  }
  Network network(learner.Train());

  // Of empty frames, then of occupied ones.
  std::array<std::vector<float>, 2> float_scores;
  std::array<std::vector<float>, 2> int8_scores;
  Activations input = BlankInput();
  for (const Example& example : held_out) {
    EncodeInput(*example.view, input);
    const size_t sort = example.occupied() ? 1 : 0;
    float_scores[sort].push_back(std::ranges::max(learner.float_gate().Score(input)));
    int8_scores[sort].push_back(std::ranges::max(network.Score(input)));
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
