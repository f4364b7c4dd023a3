#include "addons/radio/tag_learner.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace eyelid::addons {
namespace {

// Each reservoir holds this many examples, which is 25 minutes' worth on a live camera.
constexpr size_t kMaxExamples = 3000;

// A sequential probability ratio test compares a model that predicts this share of visits with one
// that guesses.
constexpr double kGoodShare = 0.7;
constexpr double kMinGuessedShare = 0.1;
// This log-likelihood ratio is odds of 200 to 1, which takes at least three visits to reach.
constexpr double kTrustThreshold = 5.3;

constexpr size_t kMaxVisitSamples = 256;
constexpr Time kVisitSampleInterval = 1s;
constexpr Time kOffsetUpdateInterval = 10s;
// The share of the visit samples that may score below zero once the offset is added.
constexpr double kMaxMissedShare = 0.1;

}  // namespace

TagLearner::TagLearner(TagState state) : state_(std::move(state)) { UpdateScoreOffset(); }

void TagLearner::AddToReservoir(const RadioExample& example) {
  TagState::Reservoir& reservoir = example.seen > 0 ? state_.occupied : state_.empty;
  ++reservoir.offered;
  if (reservoir.examples.size() < kMaxExamples) {
    reservoir.examples.push_back(example);
  } else if (const uint64_t index = random_.Next() % reservoir.offered; index < kMaxExamples) {
    reservoir.examples[index] = example;
  }
}

void TagLearner::Observe(Time now, const RadioExample& example) {
  std::optional<PresenceModel>& model = state_.model;
  if (example.seen > 0 && IsHeard(example.levels)) {
    ++heard_examples_;
    const bool would_wake = model && model->Score(example.levels) + score_offset_ > kWakeScore;
    if (would_wake) ++waking_examples_;
    if (would_wake && model->Probability(example.levels) > model->others &&
        std::chrono::abs(now - last_visit_sample_) >= kVisitSampleInterval) {
      last_visit_sample_ = now;
      state_.recent_visit_levels.push_back(example.levels);
      if (state_.recent_visit_levels.size() > kMaxVisitSamples)
        state_.recent_visit_levels.pop_front();
    }
  }
  if (!state_.trusted) {
    AddToReservoir(example);
    return;
  }
  model.value().Update(example);
  if (std::chrono::abs(now - last_offset_update_) < kOffsetUpdateInterval) return;
  last_offset_update_ = now;
  UpdateScoreOffset();
}

// Raises the scores so that the levels of recent visits still wake the camera. Otherwise a dog that
// lies for hours just out of view would teach the camera to sleep through its visits.
void TagLearner::UpdateScoreOffset() {
  if (!state_.model || state_.recent_visit_levels.empty()) return;
  std::vector<double> scores;
  scores.reserve(state_.recent_visit_levels.size());
  for (const RssiLevels& levels : state_.recent_visit_levels)
    scores.push_back(state_.model->Score(levels));
  std::ranges::sort(scores);
  const auto rank = static_cast<size_t>(kMaxMissedShare * static_cast<double>(scores.size()));
  score_offset_ = std::max(0.0, -scores[rank]);
}

bool TagLearner::PredictedVisit() const {
  return waking_examples_ > 0 && 2 * waking_examples_ >= heard_examples_;
}

void TagLearner::UpdateLikelihoodRatio(bool predicted) {
  const std::vector<RadioExample>& empty = state_.empty.examples;
  const auto false_wakes = std::ranges::count_if(empty, [&](const RadioExample& example) {
    return state_.model.value().Score(example.levels) > kWakeScore;
  });
  const double guessed =
      std::clamp(static_cast<double>(false_wakes + 1) / static_cast<double>(empty.size() + 1),
                 kMinGuessedShare, kGoodShare);
  const double odds = predicted ? kGoodShare / guessed : (1 - kGoodShare) / (1 - guessed);
  state_.log_likelihood_ratio = std::max(0.0, state_.log_likelihood_ratio + std::log(odds));
}

void TagLearner::EndVisit(bool explained_by_other_tag) {
  const bool predicted = PredictedVisit();
  waking_examples_ = 0;
  if (std::exchange(heard_examples_, 0) == 0) return;
  if (state_.model && (predicted || !explained_by_other_tag)) {
    ++state_.visits;
    if (predicted) ++state_.predicted;
    if (!state_.trusted) UpdateLikelihoodRatio(predicted);
  }
  if (state_.log_likelihood_ratio >= kTrustThreshold) {
    Trust();
  } else if (!state_.trusted) {
    Refit();
  }
}

void TagLearner::Refit() {
  const auto sampled = [](const TagState::Reservoir& reservoir) {
    return static_cast<double>(reservoir.examples.size() + 1) /
           static_cast<double>(reservoir.offered + 1);
  };
  std::vector<RadioExample> examples = state_.empty.examples;
  for (RadioExample& example : examples)
    example.weight = sampled(state_.occupied) / sampled(state_.empty);
  examples.insert(examples.end(), state_.occupied.examples.begin(), state_.occupied.examples.end());
  state_.model = examples.empty() ? PresenceModel() : PresenceModel::Fit(examples);
}

void TagLearner::Trust() {
  if (std::exchange(state_.trusted, true)) return;
  Refit();
  state_.occupied = state_.empty = {};
  state_.log_likelihood_ratio = 0;
  // The early models also woke for some levels that did not belong to this wearer's visits.
  std::erase_if(state_.recent_visit_levels,
                [&](const RssiLevels& levels) { return Score(levels) <= kWakeScore; });
}

double TagLearner::WakeProbability() const {
  return Sigmoid(state_.model.value().usual_log_odds + kWakeScore - score_offset_);
}

double TagLearner::Score(const RssiLevels& levels) const {
  if (!IsHeard(levels)) return -kMaxScore;
  if (!state_.trusted) return kMaxScore;
  return std::clamp(state_.model.value().Score(levels) + score_offset_, -kMaxScore, kMaxScore);
}

}  // namespace eyelid::addons
