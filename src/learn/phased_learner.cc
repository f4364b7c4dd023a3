#include "learn/phased_learner.h"

#include <algorithm>

namespace eyelid {
namespace {

constexpr float kObjectnessFloor = -3;  // A probability of 5%.

}  // namespace

PhasedLearner::PhasedLearner(const PublishedOptions& options, uint64_t seed)
    : options_(options),
      random_(seed),
      trainee_(options.recipe, random_),
      buffer_(options.capacity) {}

std::optional<Gate> PhasedLearner::Learn(const Lesson& lesson) {
  Example example = Example::OfPicture(lesson.view, lesson.observation.findings);
  if (network_) example.logits = network_->Score(*example.view);
  const bool agrees = example.view->fired.any() == example.occupied();
  if (lesson.observation.reason == Reason::kLearning || !agrees)
    fresh_.push_back(std::move(example));
  return std::nullopt;
}

std::optional<Gate> PhasedLearner::EndPhase(Phase phase) {
  if (phase == Phase::kTraining) {
    buffer_.Refill(std::move(fresh_), kObjectnessFloor, random_);
  } else {
    for (Example& disagreement : fresh_) buffer_.Add(std::move(disagreement));
  }
  fresh_.clear();
  record_.examples_kept = std::ssize(buffer_.examples());
  if (record_.examples_kept == 0) return std::nullopt;

  const Stopwatch stopwatch(record_.training_s);
  const int steps = std::max(
      options_.least_steps,
      static_cast<int>(options_.epochs * static_cast<double>(record_.examples_kept) / kBatchSize));
  buffer_.Rescore(network_.emplace(Quantise(trainee_.Train(buffer_.examples(), steps, random_))));
  ++record_.gates_trained;
  record_.training_steps += steps;
  return gate();
}

std::optional<Gate> PhasedLearner::gate() const {
  return network_ ? std::optional(Gate{.weights = network_->weights()}) : std::nullopt;
}

}  // namespace eyelid
