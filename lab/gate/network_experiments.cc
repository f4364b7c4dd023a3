// The published experiments on the network: its sizes, distillation, precision, energy and latency.

#include <fmt/format.h>

#include <array>

#include "lab/gate/experiment.h"
#include "video/media/jpeg.h"
#include "vision/train/float_gate.h"
#include "vision/train/float_inference.h"

namespace eyelid::lab {
namespace {

constexpr int kSteps = 700;
// The names, in the order of GateSize.
constexpr std::array kSizeNames = {"small", "medium", "large"};

struct Student {
  const char* name;
  vision::GateSize size;
  vision::Loss loss;
  bool distilled;
};
// The last student is the one that the published method deploys.
constexpr std::array kStudents = {
    Student{"medium", vision::GateSize::kMedium, vision::Loss::kWithBoxes, false},
    Student{"medium, distilled", vision::GateSize::kMedium, vision::Loss::kWithBoxes, true},
    Student{"small", vision::GateSize::kSmall, vision::Loss::kWithBoxes, false},
    Student{"small, objectness only", vision::GateSize::kSmall, vision::Loss::kObjectness, false},
    Student{"small, distilled", vision::GateSize::kSmall, vision::Loss::kWithBoxes, true},
    Student{"small, both", vision::GateSize::kSmall, vision::Loss::kObjectness, true}};

constexpr std::array kBits = {8, 5, 4};
// The published AUCs are for fp16, and then for each width in kBits.
constexpr std::array kPublishedAucs = {0.94, 0.94, 0.92, 0.89};
constexpr std::array kEmptiesPerOccupied = {1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0};
constexpr double kEnergyRecall = 0.9;

// Returns the time of the quickest of many passes, since other work may be running.
double PassSeconds(const vision::GateWeights& weights) {
  constexpr int kPasses = 200;
  vision::Network network(weights);
  double quickest_s = INFINITY;
  for (int pass = 0; pass < kPasses; ++pass) {
    double seconds = 0;
    {
      const Stopwatch stopwatch(seconds);
      network.Score(network.input());
    }
    quickest_s = std::min(quickest_s, seconds);
  }
  return quickest_s;
}

void RecordSize(vision::GateSize size, const vision::GateWeights& weights,
                Measurements& measurements) {
  measurements[fmt::format("size: {}", kSizeNames.at(static_cast<size_t>(size)))] = {
      static_cast<double>(weights.Parameters()), 1e6 * PassSeconds(weights)};
}

void RecordEnergy(const DataSplit& split, const vision::GateWeights& gate,
                  Measurements& measurements) {
  const EnergyRates& rates = split.options.rates;
  double megabytes = 0;
  for (const Photo* photo : split.test) {
    megabytes +=
        static_cast<double>(video::EncodeJpeg(video::ToImage(photo->frame, INT32_MAX)).size()) /
        1e6 / static_cast<double>(split.test.size());
  }
  const PhotoScores scores = ScorePhotos(split.test, gate);
  const float threshold = vision::ThresholdFor(scores.occupied, kEnergyRecall);
  const double passed = vision::ShareOver(scores.empty, threshold);
  const double sending_j = megabytes * rates.link_j_per_mb + rates.teacher_cpu_s * rates.core_w;
  const double gating_j = PassSeconds(gate) * rates.core_w;
  measurements["passed"] = {passed};
  for (const double empties : kEmptiesPerOccupied) {
    measurements["everything sent"].push_back((1 + empties) * (rates.capture_j + sending_j));
    measurements["gated"].push_back(
        (1 + empties) * (rates.capture_j + gating_j) +
        (vision::ShareOver(scores.occupied, threshold) + empties * passed) * sending_j);
  }
}

Measurements RunNetworks(const DataSplit& split) {
  std::vector<vision::Example> examples;
  for (const Photo* photo : split.training) examples.push_back(photo->example);
  Measurements measurements;
  Random large_random(split.seed);
  vision::FloatGate large_gate(
      {vision::GateSize::kLarge, vision::Augmentation::kPlain, vision::Loss::kWithBoxes},
      large_random);
  const vision::GateWeights large =
      vision::Quantise(large_gate.Train(examples, split.Steps(kSteps), large_random));
  measurements["large"] = {ScorePhotos(split.test, large).Auc()};
  RecordSize(vision::GateSize::kLarge, large, measurements);

  for (const Student& student : kStudents) {
    Random random(split.seed);  // Gates of one size start alike, and see the same batches.
    vision::FloatGate gate({student.size, vision::Augmentation::kPlain, student.loss}, random);
    const vision::FloatWeights trained = gate.Train(examples, split.Steps(kSteps), random,
                                                    student.distilled ? &large_gate : nullptr);
    measurements[student.name] = {ScorePhotos(split.test, vision::Quantise(trained)).Auc()};
    RecordSize(student.size, vision::Quantise(trained), measurements);
    if (&student != &kStudents.back()) continue;
    std::vector<double>& by_precision = measurements["ours"];
    by_precision.push_back(ScorePhotos(split.test, [&](const vision::Activations& input) {
                             return vision::ScoreInFloat(trained, input, vision::Precision::kFp16);
                           }).Auc());
    for (const int bits : kBits)
      by_precision.push_back(ScorePhotos(split.test, vision::Quantise(trained, bits)).Auc());
    RecordEnergy(split, vision::Quantise(trained), measurements);
  }
  return measurements;
}

Section DescribeDistillation(const ExperimentResults& results) {
  const auto beats = [&](const char* one, const char* other) {
    return results.AlwaysAbove(one, 0, other, 0);
  };
  Section section{
      .title = "Distillation, and the objectness-only loss",
      .paragraphs = {"Gates have box terms in their loss unless it says otherwise.",
                     Trend("distillation helps both small gates",
                           beats("medium, distilled", "medium") &&
                               beats("small, distilled", "small")),
                     Trend("for the smallest, the two together beat either alone",
                           beats("small, both", "small, distilled") &&
                               beats("small, both", "small, objectness only"))},
      .table = {.columns = {"Gate", "AUC"}, .rows = {{"large", results.Shown("large")}}},
      .plots = {{.name = "distillation",
                 .x_label = "Gate, in the table's order",
                 .y_label = "AUC",
                 .series = {results.Curve("large")}}}};
  for (const Student& student : kStudents) {
    section.table.rows.push_back({student.name, results.Shown(student.name)});
    section.plots[0].series.push_back(
        results.Curve(student.name, {static_cast<double>(section.table.rows.size())}));
  }
  return section;
}

Section DescribePrecision(const ExperimentResults& results) {
  constexpr double kNoLoss = 0.005;
  Section section{
      .title = "The smallest, distilled gate at each precision",
      .paragraphs = {"The integer forms have weights of that width, and 7-bit activations.",
                     Trend("int8 loses nothing",
                           results.Mean("ours", 0) - results.Mean("ours", 1) <= kNoLoss),
                     Trend("int5 loses a little, and int4 more",
                           results.AlwaysAbove("ours", 1, "ours", 2) &&
                               results.AlwaysAbove("ours", 2, "ours", 3))},
      .table = {.columns = {"Precision", "AUC", "Published AUC"}},
      .plots = {{.name = "precision",
                 .x_label = "Bits",
                 .y_label = "AUC",
                 .series = {results.Curve("ours", {16, 8, 5, 4})}}}};
  for (int i = 0; i < std::ssize(kPublishedAucs); ++i) {
    section.table.rows.push_back({i == 0 ? "fp16" : fmt::format("int{}", kBits[i - 1]),
                                  results.Shown("ours", i),
                                  {kPublishedAucs[i], 2}});
  }
  return section;
}

Section DescribeEnergy(const ExperimentResults& results, const EnergyRates& rates) {
  constexpr double kFarMoreSlowly = 0.5;
  const std::vector<double> ratios(kEmptiesPerOccupied.begin(), kEmptiesPerOccupied.end());
  Section section{
      .title = "Energy against M, the ratio of empty to occupied frames",
      .paragraphs = {fmt::format("Joules for each occupied frame, at {} J for a capture, {} W for "
                                 "a core, {} J for a MB sent and {} s for the teacher. At a recall "
                                 "of {}, that gate passes {} of the empty pictures.",
                                 rates.capture_j, rates.core_w, rates.link_j_per_mb,
                                 rates.teacher_cpu_s, kEnergyRecall,
                                 results.Shown("passed", 0, 2).text),
                     Trend("it grows far more slowly than when everything is sent",
                           results.Mean("gated") <=
                               kFarMoreSlowly * results.Mean("everything sent"))},
      .table = {.columns = {"M", "Everything sent", "Gated"}},
      .plots = {
          {.name = "energy",
           .x_label = "M",
           .y_label = "Joules",
           .series = {results.Curve("everything sent", ratios), results.Curve("gated", ratios)}}}};
  for (int i = 0; i < std::ssize(ratios); i += 3) {
    section.table.rows.push_back(
        {{ratios[i], 0}, {results.Mean("everything sent", i), 1}, results.Shown("gated", i, 1)});
  }
  return section;
}

Section DescribeSizes(const ExperimentResults& results) {
  Section section{
      .title = "Sizes and latency",
      .paragraphs = {fmt::format(
          "Published: on edge GPUs, TPUs and FPGAs, of which TPUs did best, under 5 W. That was "
          "not rerun. These are int8 passes on one core of this processor, with {} kernels.",
          vision::KernelTarget())},
      .table = {.columns = {"Gate", "Parameters", "Of the largest", "Microseconds"}}};
  for (const char* size : kSizeNames) {
    const std::string name = fmt::format("size: {}", size);
    section.table.rows.push_back(
        {size,
         {results.Mean(name, 0), 0},
         {100 * results.Mean(name, 0) / results.Mean("size: large", 0), 1, "%"},
         {results.At(name, 1).low, 0}});
  }
  return section;
}

std::vector<Section> DescribeNetworks(const ExperimentResults& results,
                                      const PaperStudyOptions& options) {
  return {DescribeDistillation(results), DescribePrecision(results),
          DescribeEnergy(results, options.rates), DescribeSizes(results)};
}

}  // namespace

std::vector<Experiment> NetworkExperiments() {
  return {{"networks", RunNetworks, DescribeNetworks}};
}

}  // namespace eyelid::lab
