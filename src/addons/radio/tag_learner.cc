#include "addons/radio/tag_learner.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace eyelid::addons {
namespace {

// Of each kind: 25 minutes, live.
constexpr size_t kMaxExamples = 3000;

// A sequential test, of a curve that foretells this share of visits against one that guesses.
constexpr double kGoodShare = 0.7;
constexpr double kMinGuessedShare = 0.1;
// Odds of 200 to 1, which takes three visits at the least.
constexpr double kEnoughEvidence = 5.3;

constexpr size_t kMaxRemembered = 256;
constexpr Time kRememberingInterval = 1s;
constexpr Time kRecallInterval = 10s;
constexpr double kForgottenShare = 0.1;  // Of those, for which it may cease to wake.

}  // namespace

TagLearner::TagLearner(TagState lesson) : lesson_(std::move(lesson)) { Recall(); }

void TagLearner::Keep(const RadioExample& example) {
  TagState::Reservoir& pool = example.seen > 0 ? lesson_.occupied : lesson_.empty;
  ++pool.offered;
  if (pool.examples.size() < kMaxExamples) {
    pool.examples.push_back(example);
  } else if (const uint64_t place = random_.Next() % pool.offered; place < kMaxExamples) {
    pool.examples[place] = example;
  }
}

void TagLearner::Observe(Time now, const RadioExample& example) {
  std::optional<PresenceModel>& curve = lesson_.model;
  if (example.seen > 0 && IsHeard(example.levels)) {
    ++heard_;
    const bool woken = curve && curve->Score(example.levels) + lift_ > kWakeScore;
    if (woken) ++woken_;
    if (woken && curve->Probability(example.levels) > curve->others &&
        std::chrono::abs(now - remembered_) >= kRememberingInterval) {
      remembered_ = now;
      lesson_.recent_visit_levels.push_back(example.levels);
      if (lesson_.recent_visit_levels.size() > kMaxRemembered)
        lesson_.recent_visit_levels.pop_front();
    }
  }
  if (!lesson_.trusted) {
    Keep(example);
    return;
  }
  curve.value().Update(example);
  if (std::chrono::abs(now - recalled_) < kRecallInterval) return;
  recalled_ = now;
  Recall();
}

// A dog that lies for hours just out of view would teach the camera to sleep through the very
// levels of its visits.
void TagLearner::Recall() {
  if (!lesson_.model || lesson_.recent_visit_levels.empty()) return;
  std::vector<double> scores;
  scores.reserve(lesson_.recent_visit_levels.size());
  for (const RssiLevels& levels : lesson_.recent_visit_levels)
    scores.push_back(lesson_.model->Score(levels));
  std::ranges::sort(scores);
  const auto rank = static_cast<size_t>(kForgottenShare * static_cast<double>(scores.size()));
  lift_ = std::max(0.0, -scores[rank]);
}

bool TagLearner::PredictedVisit() const { return woken_ > 0 && 2 * woken_ >= heard_; }

void TagLearner::WeighEvidence(bool foretold) {
  const std::vector<RadioExample>& empty = lesson_.empty.examples;
  const auto needless = std::ranges::count_if(empty, [&](const RadioExample& example) {
    return lesson_.model.value().Score(example.levels) > kWakeScore;
  });
  const double guessed =
      std::clamp(static_cast<double>(needless + 1) / static_cast<double>(empty.size() + 1),
                 kMinGuessedShare, kGoodShare);
  const double odds = foretold ? kGoodShare / guessed : (1 - kGoodShare) / (1 - guessed);
  lesson_.log_likelihood_ratio = std::max(0.0, lesson_.log_likelihood_ratio + std::log(odds));
}

void TagLearner::EndVisit(bool anothers) {
  const bool foretold = PredictedVisit();
  woken_ = 0;
  if (std::exchange(heard_, 0) == 0) return;
  if (lesson_.model && (foretold || !anothers)) {
    ++lesson_.visits;
    if (foretold) ++lesson_.predicted;
    if (!lesson_.trusted) WeighEvidence(foretold);
  }
  if (lesson_.log_likelihood_ratio >= kEnoughEvidence) {
    Trust();
  } else if (!lesson_.trusted) {
    Refit();
  }
}

void TagLearner::Refit() {
  const auto sampled = [](const TagState::Reservoir& pool) {
    return static_cast<double>(pool.examples.size() + 1) / static_cast<double>(pool.offered + 1);
  };
  std::vector<RadioExample> examples = lesson_.empty.examples;
  for (RadioExample& example : examples)
    example.weight = sampled(lesson_.occupied) / sampled(lesson_.empty);
  examples.insert(examples.end(), lesson_.occupied.examples.begin(),
                  lesson_.occupied.examples.end());
  lesson_.model = examples.empty() ? PresenceModel() : PresenceModel::Fit(examples);
}

void TagLearner::Trust() {
  if (std::exchange(lesson_.trusted, true)) return;
  Refit();
  lesson_.occupied = lesson_.empty = {};
  lesson_.log_likelihood_ratio = 0;
  // The first curves woke for some that were not its wearer's.
  std::erase_if(lesson_.recent_visit_levels,
                [&](const RssiLevels& levels) { return Score(levels) <= kWakeScore; });
}

double TagLearner::WakeProbability() const {
  return Sigmoid(lesson_.model.value().usual_log_odds + kWakeScore - lift_);
}

double TagLearner::Score(const RssiLevels& levels) const {
  if (!IsHeard(levels)) return -kMaxScore;
  if (!lesson_.trusted) return kMaxScore;
  return std::clamp(lesson_.model.value().Score(levels) + lift_, -kMaxScore, kMaxScore);
}

}  // namespace eyelid::addons
