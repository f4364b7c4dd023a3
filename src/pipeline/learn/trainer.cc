#include "pipeline/learn/trainer.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

// Even, where the cameras' audits take the odd ones. Each later scan draws anew.
uint64_t TrainingStream(const LearnerState& memory) {
  return uint64_t{2} * memory.progress.trainings;
}

}  // namespace

Trainer::Trainer(const LearnerOptions& options, size_t capacity, LearnerState& memory)
    : medium_(options.medium),
      recipe_{.augmentation = medium_ == vision::Medium::kVideo ? vision::Augmentation::kVideo
                                                                : vision::Augmentation::kPictures},
      random_(options.seed, TrainingStream(memory)),
      trainee_(recipe_, random_),
      buffer_(capacity, std::move(memory.examples)),
      record_{.answers_remembered = memory.progress.answers} {
  if (!memory.weights || buffer_.examples().empty()) return;
  trainee_.Restore(memory.parameters);
  vision::Network& network = network_.emplace(std::move(*memory.weights));
  buffer_.Rescore(network);
  validation_ = vision::ValidateGates({&network, 1}, buffer_.examples(), medium_, random_)[0];
}

void Trainer::Add(vision::Example example) {
  if (const vision::Example* twin = buffer_.FindDuplicate(*example.view)) {
    example.split = twin->split == vision::Split::kTraining ? vision::Split::kTraining
                                                            : vision::Split::kWithheld;
    example.group = twin->group;
  }
  if (network_) example.logits = network_->Score(*example.view);
  buffer_.Add(std::move(example));
  if (medium_ == vision::Medium::kVideo) buffer_.HoldBackUncertainNegatives();
}

bool Trainer::Train(int steps, const Comparator& judge, int mentor_steps) {
  const Stopwatch stopwatch(record_.training_s);
  const std::vector<vision::Example>& examples = buffer_.examples();
  std::vector<vision::Network> gates;
  const auto enter = [&](const vision::FloatWeights& weights) {
    gates.emplace_back(vision::Quantise(weights));
    // A background helps with what passes, and can hide what is parked.
    if (medium_ == vision::Medium::kPictures)
      gates.emplace_back(vision::Quantise(vision::WithoutBackground(weights)));
  };
  const std::vector<float> before = trainee_.State();
  enter(trainee_.Train(examples, steps, random_));
  record_.training_steps += steps;
  const size_t first_distilled = gates.size();
  vision::FloatGate distilled(recipe_, random_);
  if (mentor_steps > 0) {
    vision::FloatGate mentor(
        {.size = vision::GateSize::kLarge, .augmentation = recipe_.augmentation}, random_);
    mentor.Train(examples, mentor_steps, random_);
    distilled.Restore(before);
    enter(distilled.Train(examples, steps, random_, &mentor));
    record_.training_steps += mentor_steps + steps;
  }
  const size_t candidates = gates.size();
  if (network_) gates.push_back(*network_);

  std::vector<vision::Validation> validations =
      vision::ValidateGates(gates, examples, medium_, random_);
  size_t best = 0;
  for (size_t i = 1; i < candidates; ++i) {
    if (judge(validations[i], validations[best], false)) best = i;
  }
  if (best >= first_distilled) trainee_.Restore(distilled.State());
  ++record_.gates_trained;
  // Training goes on from a candidate that is refused, which keeps what it has learned.
  if (network_ && !judge(validations[best], validations.back(), true)) {
    best = candidates;
    ++record_.gates_refused;
  } else if (best >= first_distilled) {
    ++record_.gates_distilled;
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
  LearnerStats record = record_;
  record.examples_kept = std::ssize(buffer_.examples());
  return record;
}

LearnerState Trainer::SaveState() const {
  LearnerState memory{.parameters = trainee_.State(), .examples = buffer_.examples()};
  if (network_) memory.weights = network_->weights();
  return memory;
}

}  // namespace eyelid::pipeline
