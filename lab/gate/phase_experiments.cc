// The published experiments on phases and the replay buffer.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "lab/gate/experiment.h"
#include "vision/train/batch.h"

namespace eyelid::lab {
namespace {

using Phases = std::vector<std::pair<Phase, double>>;

constexpr double kDefaultBuffer = 0.2;  // The buffer's size, as a share of the training pictures.
// Two AUCs this close count as the same.
constexpr double kNear = 0.02;

PublishedOptions OptionsFor(const DataSplit& split, double buffer = kDefaultBuffer) {
  PublishedOptions options{.capacity = static_cast<size_t>(
                               std::ceil(buffer * static_cast<double>(split.training.size())))};
  options.epochs *= split.options.effort;
  options.min_steps = split.Steps(options.min_steps);
  return options;
}

std::vector<double> AucsAfter(const DataSplit& split, const Phases& phases,
                              const PublishedOptions& options) {
  std::vector<double> aucs;
  for (const PhaseOutcome& outcome :
       RunPhases(split.set, split.training, phases, options, split.seed)) {
    aucs.push_back(ScorePhotos(split.test, outcome.gate).Auc());
  }
  return aucs;
}

Phases TrainThenExecute(double first, int executions) {
  Phases phases(1 + executions, {Phase::kExecution, (1 - first) / executions});
  phases[0] = {Phase::kTraining, first};
  return phases;
}

// Experiment: a short training phase, then ten execution phases.

constexpr int kExecutions = 10;

Measurements RunGrowth(const DataSplit& split) {
  PublishedOptions everything = OptionsFor(split, 1);
  everything.epochs *= 2;  // This gives about as many steps as the eleven phases together.
  const double all = AucsAfter(split, {{Phase::kTraining, 1}}, everything)[0];
  return {{"2%, then execution phases",
           AucsAfter(split, TrainThenExecute(0.02, kExecutions), OptionsFor(split))},
          {"trained on everything", std::vector(1 + kExecutions, all)}};
}

std::vector<Section> DescribeGrowth(const ExperimentResults& results,
                                    const PaperStudyOptions& /*options*/) {
  const std::string phased = "2%, then execution phases";
  const std::string all = "trained on everything";
  const std::vector<double> phases = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  return {{.title = "2% of the data, then ten execution phases",
           .paragraphs = {Trend("AUC rises", results.AlwaysAbove(phased, -1, phased, 0)),
                          Trend("by phase 6 it is near that of training on everything",
                                results.Mean(phased, 6) >= results.Mean(all) - kNear)},
           .table = {.columns = {"Gate", "AUC"},
                     .rows = {{"After the training phase", results.Shown(phased, 0)},
                              {"After execution phase 6", results.Shown(phased, 6)},
                              {"After execution phase 10", results.Shown(phased)},
                              {"Trained on everything", results.Shown(all)}}},
           .plots = {{.name = "phases",
                      .x_label = "Execution phases",
                      .y_label = "AUC",
                      .series = {results.Curve(phased, phases), results.Curve(all, phases)}}}}};
}

// Experiment: larger first phases.

constexpr std::array kFirstShares = {0.02, 0.1, 0.4};
std::string FirstName(double share) { return fmt::format("{:g}% first", 100 * share); }

Measurements RunFirstPhase(const DataSplit& split) {
  Measurements measurements;
  for (const double share : kFirstShares) {
    measurements[FirstName(share)] =
        AucsAfter(split, TrainThenExecute(share, 2), OptionsFor(split, kFirstShares.back()));
  }
  return measurements;
}

std::vector<Section> DescribeFirstPhase(const ExperimentResults& results,
                                        const PaperStudyOptions& /*options*/) {
  const std::string smallest = FirstName(kFirstShares.front());
  const std::string largest = FirstName(kFirstShares.back());
  Section section{
      .title = "Larger first phases, then two execution phases",
      .paragraphs = {Trend("a better start", results.AlwaysAbove(largest, 0, smallest, 0)),
                     Trend("the same end",
                           std::abs(results.Mean(largest) - results.Mean(smallest)) <= kNear)},
      .table = {.columns = {"Training phase", "AUC after it", "AUC at the end"}},
      .plots = {{.name = "first-phase", .x_label = "Execution phases", .y_label = "AUC"}}};
  for (const double share : kFirstShares) {
    const std::string name = FirstName(share);
    section.table.rows.push_back({name, results.Shown(name, 0), results.Shown(name)});
    section.plots[0].series.push_back(results.Curve(name, {0, 1, 2}));
  }
  return {section};
}

// Experiment: a change of species.

constexpr std::array kFirstSpecies = {"bird", "cat", "dog"};
constexpr int kRocSteps = 40;
constexpr size_t kStretchesPerPhase = 3;

std::vector<double> RocSteps() {
  std::vector<double> steps;
  for (int step = 0; step <= kRocSteps; ++step)
    steps.push_back(static_cast<double>(step) / kRocSteps);
  return steps;
}

// Splits the photos into those of kFirstSpecies and the rest. Each group gets half of the empty
// ones.
std::array<Photos, 2> BySpecies(const PhotoSet& set, const Photos& photos) {
  const std::vector<vision::Label> labels = set.labels();
  std::array<Photos, 2> groups;
  size_t empties = 0;
  for (const Photo* photo : photos) {
    const bool first = std::ranges::any_of(photo->boxes, [&](const vision::Detection& box) {
      return std::ranges::find(kFirstSpecies, labels[box.label].name) != kFirstSpecies.end();
    });
    const size_t own_group = first ? 0 : 1;
    groups.at(photo->example.occupied() ? own_group : empties++ % 2).push_back(photo);
  }
  for (Photos& group : groups) {
    if (std::ranges::none_of(group, [](const Photo* photo) { return photo->example.occupied(); })) {
      throw std::invalid_argument(
          "the species experiment needs birds, cats or dogs, and other animals too");
    }
    group = InRuns(group);
  }
  return groups;
}

double MeanObjectness(const std::vector<vision::WeightedScore>& scores) {
  double sum = 0;
  for (const vision::WeightedScore& scored : scores) sum += 1 / (1 + std::exp(-scored.score));
  return sum / static_cast<double>(scores.size());
}

Measurements RunSpecies(const DataSplit& split) {
  const auto [old_animals, new_animals] = BySpecies(split.set, split.training);
  Photos stream = old_animals;
  stream.insert(stream.end(), new_animals.begin(), new_animals.end());
  const double old_share =
      static_cast<double>(old_animals.size()) / static_cast<double>(stream.size());
  constexpr double kTrained = 0.6;  // The share of each group's pictures in its training phase.
  const Phases phases = {{Phase::kTraining, kTrained * old_share},
                         {Phase::kExecution, (1 - kTrained) * old_share},
                         {Phase::kTraining, kTrained * (1 - old_share)},
                         {Phase::kExecution, (1 - kTrained) * (1 - old_share)}};
  const std::vector<PhaseOutcome> outcomes =
      RunPhases(split.set, stream, phases, OptionsFor(split, 2 * kDefaultBuffer), split.seed);

  Measurements measurements;
  double start = phases[0].second;
  for (size_t phase = 1; phase < phases.size(); ++phase) {
    for (size_t stretch = 0; stretch < kStretchesPerPhase; ++stretch) {
      const auto at = [&](double share) {
        return stream.begin() +
               static_cast<ptrdiff_t>(std::min(share, 1.0) * static_cast<double>(stream.size()));
      };
      const double end = start + phases[phase].second / kStretchesPerPhase;
      const Photos part(at(std::exchange(start, end)), at(end));
      for (const auto& [name, gate] :
           {std::pair("frozen", 0UL), std::pair("adapting", phase - 1)}) {
        const PhotoScores scores = ScorePhotos(part, outcomes[gate].gate);
        measurements[fmt::format("{}, animals", name)].push_back(MeanObjectness(scores.occupied));
        measurements[fmt::format("{}, empty", name)].push_back(MeanObjectness(scores.empty));
      }
    }
  }
  const std::array<Photos, 2> tests = BySpecies(split.set, split.test);
  for (const auto& [name, gate] :
       {std::pair("frozen", &outcomes[0].gate), std::pair("adapting", &outcomes[3].gate)}) {
    for (const auto& [part, photos] :
         {std::pair("all", &split.test), std::pair("old", tests.data()),
          std::pair("new", &tests[1])}) {
      const PhotoScores scores = ScorePhotos(*photos, *gate);
      measurements[fmt::format("AUC {}, {}", name, part)] = {scores.Auc()};
      for (const double passed : RocSteps()) {
        measurements[fmt::format("{}, {}", name, part)].push_back(
            vision::ShareOver(scores.occupied, vision::ThresholdFor(scores.empty, passed)));
      }
    }
  }
  return measurements;
}

std::vector<Section> DescribeSpecies(const ExperimentResults& results,
                                     const PaperStudyOptions& /*options*/) {
  Section section{
      .title = "From birds, cats and dogs to other animals",
      .paragraphs = {Trend("a frozen gate fails on the new group",
                           results.AlwaysAbove("AUC frozen, old", 0, "AUC frozen, new", 0)),
                     Trend("one with a new training phase recovers",
                           results.AlwaysAbove("AUC adapting, new", 0, "AUC frozen, new", 0))},
      .table = {.columns = {"Gate", "AUC, first group", "AUC, new group", "AUC, all"}},
      .plots = {{.name = "species-scores",
                 .x_label = "Time: the animals change after 3, and the gate is retrained after 6",
                 .y_label = "Mean objectness"},
                {.name = "species-roc",
                 .x_label = "Empty pictures passed",
                 .y_label = "Animals passed"}}};
  for (const std::string name : {"frozen", "adapting"}) {
    section.table.rows.push_back({name, results.Shown("AUC " + name + ", old"),
                                  results.Shown("AUC " + name + ", new"),
                                  results.Shown("AUC " + name + ", all")});
    for (const char* sort : {", animals", ", empty"})
      section.plots[0].series.push_back(results.Curve(name + sort));
    for (const char* part : {", all", ", new"})
      section.plots[1].series.push_back(results.Curve(name + part, RocSteps()));
  }
  return {section};
}

// Experiment: the size of the replay buffer.

constexpr std::array kBufferShares = {0.05, 0.1, kDefaultBuffer, 1.0};

void RecordEpochCosts(const std::string& name, const std::vector<PhaseOutcome>& outcomes,
                      const EnergyRates& rates, Measurements& measurements) {
  pipeline::LearnerStats before;
  for (const auto& [gate, stats] : outcomes) {
    const auto kept = static_cast<double>(stats.examples_kept);
    const double step_s = (stats.training_s - before.training_s) /
                          static_cast<double>(stats.training_steps - before.training_steps);
    measurements["kept: " + name].push_back(kept);
    measurements["energy: " + name].push_back(rates.core_w * step_s * kept / vision::kBatchSize);
    before = stats;
  }
}

Measurements RunBuffer(const DataSplit& split) {
  const Phases four = {{Phase::kTraining, 0.25},
                       {Phase::kExecution, 0.25},
                       {Phase::kTraining, 0.25},
                       {Phase::kExecution, 0.25}};
  const Phases ten(10, {Phase::kTraining, 0.1});
  Measurements measurements;
  for (const double share : kBufferShares) {
    PublishedOptions options = OptionsFor(split, share);
    options.min_steps = 1;  // Training time should depend only on the buffer's size.
    const std::vector<PhaseOutcome> outcomes =
        RunPhases(split.set, split.training, four, options, split.seed);
    measurements["AUC"].push_back(ScorePhotos(split.test, outcomes.back().gate).Auc());
    measurements["kept"].push_back(static_cast<double>(outcomes.back().stats.examples_kept));
    measurements["training time"].push_back(outcomes.back().stats.training_s);
    if (share < kDefaultBuffer) continue;
    const std::string bound = share < 1 ? "with the buffer" : "without";
    RecordEpochCosts("four phases, " + bound, outcomes, split.options.rates, measurements);
    options.epochs = split.options.effort / 2;  // Only the cost of an epoch matters here.
    RecordEpochCosts("ten phases, " + bound,
                     RunPhases(split.set, split.training, ten, options, split.seed),
                     split.options.rates, measurements);
  }
  return measurements;
}

std::vector<Section> DescribeBuffer(const ExperimentResults& results,
                                    const PaperStudyOptions& options) {
  constexpr double kLittleLoss = 0.99;
  Section sizes{.title = "Buffer size against AUC and training time",
                .paragraphs = {"Four alternating phases of 25%."},
                .table = {.columns = {"Buffer", "Frames kept at the end", "AUC", "Training, s"}}};
  std::vector<double> percents;
  bool cheap = false;
  for (int i = 0; i < std::ssize(kBufferShares); ++i) {
    percents.push_back(100 * kBufferShares[i]);
    sizes.table.rows.push_back({{percents[i], 0, "%"},
                                results.Shown("kept", i, 0),
                                results.Shown("AUC", i),
                                results.Shown("training time", i, 1)});
    cheap = cheap || (kBufferShares[i] <= kDefaultBuffer &&
                      results.Mean("AUC", i) >= kLittleLoss * results.Mean("AUC"));
  }
  sizes.paragraphs.push_back(Trend("over 80% less training data for under 1% of AUC", cheap));
  sizes.plots = {
      {"buffer-auc", "Buffer, % of the data", "AUC", false, {results.Curve("AUC", percents)}},
      {"buffer-time",
       "Buffer, % of the data",
       "Seconds",
       false,
       {results.Curve("training time", percents)}}};

  Section upkeep{
      .title = "Frames kept and energy per epoch",
      .paragraphs = {fmt::format(
          "Ten training phases of 10%, and four alternating phases of 25%, at {} W for a core.",
          options.rates.core_w)},
      .table = {.columns = {"Phases", "Kept after the second", "Kept after the last",
                            "J per epoch, second", "J per epoch, last"}},
      .plots = {{"upkeep-frames", "Phase", "Frames kept"},
                {"upkeep-energy", "Phase", "Joules per epoch"}}};
  bool flat_and_growing = true;
  for (const std::string name : {"ten phases, with the buffer", "ten phases, without",
                                 "four phases, with the buffer", "four phases, without"}) {
    const std::string kept = "kept: " + name;
    const std::string energy = "energy: " + name;
    upkeep.table.rows.push_back({name, results.Shown(kept, 1, 0), results.Shown(kept, -1, 0),
                                 results.Shown(energy, 1, 1), results.Shown(energy, -1, 1)});
    upkeep.plots[0].series.emplace_back(results.Curve(kept)).name = name;
    upkeep.plots[1].series.emplace_back(results.Curve(energy)).name = name;
    constexpr double kGrowth = 1.25;
    flat_and_growing = flat_and_growing && (results.Mean(kept) > kGrowth * results.Mean(kept, 1)) ==
                                               name.ends_with("without");
  }
  upkeep.paragraphs.push_back(Trend("flat with the buffer, growing without", flat_and_growing));
  return {sizes, upkeep};
}

}  // namespace

std::vector<Experiment> PhaseExperiments() {
  return {{"phases", RunGrowth, DescribeGrowth},
          {"first-phase", RunFirstPhase, DescribeFirstPhase},
          {"species", RunSpecies, DescribeSpecies},
          {"buffer", RunBuffer, DescribeBuffer}};
}

}  // namespace eyelid::lab
