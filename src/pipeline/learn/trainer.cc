#include "pipeline/learn/trainer.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

// Training takes the even random streams, and the cameras' audits take the odd ones. The stream
// changes with the number of trainings, so that a later scan gets new draws.
uint64_t TrainingStream(const LearnerState& state) {
  return uint64_t{2} * state.progress.trainings;
}

}  // namespace

Trainer::Trainer(const LearnerOptions& options, size_t capacity, LearnerState& state)
    : medium_(options.medium),
      config_{.augmentation = medium_ == vision::Medium::kVideo ? vision::Augmentation::kVideo
                                                                : vision::Augmentation::kPictures},
      random_(options.seed, TrainingStream(state)),
      float_gate_(config_, random_),
      buffer_(capacity, std::move(state.examples)),
      stats_{.responses_restored = state.progress.answers} {
  if (!state.weights || buffer_.examples().empty()) return;
  float_gate_.Restore(state.parameters);
  vision::Network& network = network_.emplace(std::move(*state.weights));
  buffer_.Rescore(network);
  validation_ = vision::ValidateGates({&network, 1}, buffer_.examples(), medium_, random_)[0];
}

void Trainer::Add(vision::Example example) {
  if (const vision::Example* duplicate = buffer_.FindDuplicate(*example.view)) {
    example.split = duplicate->split == vision::Split::kTraining ? vision::Split::kTraining
                                                                 : vision::Split::kWithheld;
    example.group = duplicate->group;
  }
  if (network_) example.logits = network_->Score(*example.view);
  buffer_.Add(std::move(example));
  if (medium_ == vision::Medium::kVideo) buffer_.HoldBackUncertainNegatives();
}

bool Trainer::Train(int steps, const Comparator& prefer, int large_gate_steps) {
  const Stopwatch stopwatch(stats_.training_s);
  const std::vector<vision::Example>& examples = buffer_.examples();
  std::vector<vision::Network> gates;
  const auto add_candidate = [&](const vision::FloatWeights& weights) {
    gates.emplace_back(vision::Quantise(weights));
    // A background helps with subjects that pass, but can hide those that are parked.
    if (medium_ == vision::Medium::kPictures)
      gates.emplace_back(vision::Quantise(vision::WithoutBackground(weights)));
  };
  const std::vector<float> before = float_gate_.State();
  add_candidate(float_gate_.Train(examples, steps, random_));
  stats_.training_steps += steps;
  const size_t first_distilled = gates.size();
  vision::FloatGate distilled(config_, random_);
  if (large_gate_steps > 0) {
    vision::FloatGate large_gate(
        {.size = vision::GateSize::kLarge, .augmentation = config_.augmentation}, random_);
    large_gate.Train(examples, large_gate_steps, random_);
    distilled.Restore(before);
    add_candidate(distilled.Train(examples, steps, random_, &large_gate));
    stats_.training_steps += large_gate_steps + steps;
  }
  const size_t candidates = gates.size();
  if (network_) gates.push_back(*network_);

  std::vector<vision::Validation> validations =
      vision::ValidateGates(gates, examples, medium_, random_);
  size_t best = 0;
  for (size_t i = 1; i < candidates; ++i) {
    if (prefer(validations[i], validations[best], false)) best = i;
  }
  if (best >= first_distilled) float_gate_.Restore(distilled.State());
  ++stats_.gates_trained;
  // Training continues from a refused candidate, so that what it has learned is kept.
  if (network_ && !prefer(validations[best], validations.back(), true)) {
    best = candidates;
    ++stats_.gates_refused;
  } else if (best >= first_distilled) {
    ++stats_.gates_distilled;
  }
  validation_ = std::move(validations[best]);
  buffer_.Rescore(network_.emplace(std::move(gates[best])));
  buffer_.MarkTrained();
  return best < candidates;
}

void Trainer::Revalidate() {
  if (network_) vision::ValidateOnHeldOut(*network_, buffer_.examples(), medium_, validation_);
}

LearnerStats Trainer::stats() const {
  LearnerStats result = stats_;
  result.examples_kept = std::ssize(buffer_.examples());
  return result;
}

LearnerState Trainer::SaveState() const {
  LearnerState state{.parameters = float_gate_.State(), .examples = buffer_.examples()};
  if (network_) state.weights = network_->weights();
  return state;
}

}  // namespace eyelid::pipeline
