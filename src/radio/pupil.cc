#include "radio/pupil.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace eyelid {
namespace {

// Of each kind: 25 minutes, live.
constexpr size_t kMostExamples = 3000;

// A sequential test, of a curve that foretells this share of visits against one that guesses.
constexpr double kGoodShare = 0.7;
constexpr double kLeastGuessedShare = 0.1;
// Odds of 200 to 1, which takes three visits at the least.
constexpr double kEnoughEvidence = 5.3;

constexpr size_t kMostRemembered = 256;
constexpr Time kRememberingInterval = 1s;
constexpr Time kRecallInterval = 10s;
constexpr double kForgottenShare = 0.1;  // Of those, for which it may cease to wake.

}  // namespace

Pupil::Pupil(TagLesson lesson) : lesson_(std::move(lesson)) { Recall(); }

void Pupil::Keep(const RadioExample& example) {
  TagLesson::Pool& pool = example.seen > 0 ? lesson_.occupied : lesson_.empty;
  ++pool.offered;
  if (pool.examples.size() < kMostExamples) {
    pool.examples.push_back(example);
  } else if (const uint64_t place = random_.Next() % pool.offered; place < kMostExamples) {
    pool.examples[place] = example;
  }
}

void Pupil::Observe(Time now, const RadioExample& example) {
  std::optional<Curve>& curve = lesson_.curve;
  if (example.seen > 0 && IsHeard(example.levels)) {
    ++heard_;
    const bool woken = curve && curve->Score(example.levels) + lift_ > kWakeScore;
    if (woken) ++woken_;
    if (woken && curve->Chance(example.levels) > curve->others &&
        std::chrono::abs(now - remembered_) >= kRememberingInterval) {
      remembered_ = now;
      lesson_.remembered.push_back(example.levels);
      if (lesson_.remembered.size() > kMostRemembered) lesson_.remembered.pop_front();
    }
  }
  if (!lesson_.trusted) {
    Keep(example);
    return;
  }
  curve.value().Adapt(example);
  if (std::chrono::abs(now - recalled_) < kRecallInterval) return;
  recalled_ = now;
  Recall();
}

// A dog that lies for hours just out of view would teach the camera to sleep through the very
// levels of its visits.
void Pupil::Recall() {
  if (!lesson_.curve || lesson_.remembered.empty()) return;
  std::vector<double> scores;
  scores.reserve(lesson_.remembered.size());
  for (const Levels& levels : lesson_.remembered) scores.push_back(lesson_.curve->Score(levels));
  std::ranges::sort(scores);
  const auto rank = static_cast<size_t>(kForgottenShare * static_cast<double>(scores.size()));
  lift_ = std::max(0.0, -scores[rank]);
}

bool Pupil::Foretold() const { return woken_ > 0 && 2 * woken_ >= heard_; }

void Pupil::WeighEvidence(bool foretold) {
  const std::vector<RadioExample>& empty = lesson_.empty.examples;
  const auto needless = std::ranges::count_if(empty, [&](const RadioExample& example) {
    return lesson_.curve.value().Score(example.levels) > kWakeScore;
  });
  const double guessed =
      std::clamp(static_cast<double>(needless + 1) / static_cast<double>(empty.size() + 1),
                 kLeastGuessedShare, kGoodShare);
  const double odds = foretold ? kGoodShare / guessed : (1 - kGoodShare) / (1 - guessed);
  lesson_.evidence = std::max(0.0, lesson_.evidence + std::log(odds));
}

void Pupil::EndVisit(bool anothers) {
  const bool foretold = Foretold();
  woken_ = 0;
  if (std::exchange(heard_, 0) == 0) return;
  if (lesson_.curve && (foretold || !anothers)) {
    ++lesson_.visits;
    if (foretold) ++lesson_.foretold;
    if (!lesson_.trusted) WeighEvidence(foretold);
  }
  if (lesson_.evidence >= kEnoughEvidence) {
    Graduate();
  } else if (!lesson_.trusted) {
    Refit();
  }
}

void Pupil::Refit() {
  const auto sampled = [](const TagLesson::Pool& pool) {
    return static_cast<double>(pool.examples.size() + 1) / static_cast<double>(pool.offered + 1);
  };
  std::vector<RadioExample> examples = lesson_.empty.examples;
  for (RadioExample& example : examples)
    example.weight = sampled(lesson_.occupied) / sampled(lesson_.empty);
  examples.insert(examples.end(), lesson_.occupied.examples.begin(),
                  lesson_.occupied.examples.end());
  lesson_.curve = examples.empty() ? Curve() : Curve::Fit(examples);
}

void Pupil::Graduate() {
  if (std::exchange(lesson_.trusted, true)) return;
  Refit();
  lesson_.occupied = lesson_.empty = {};
  lesson_.evidence = 0;
  // The first curves woke for some that were not its wearer's.
  std::erase_if(lesson_.remembered,
                [&](const Levels& levels) { return Score(levels) <= kWakeScore; });
}

double Pupil::WakeChance() const {
  return Sigmoid(lesson_.curve.value().usual_log_odds + kWakeScore - lift_);
}

double Pupil::Score(const Levels& levels) const {
  if (!IsHeard(levels)) return -kSurestScore;
  if (!lesson_.trusted) return kSurestScore;
  return std::clamp(lesson_.curve.value().Score(levels) + lift_, -kSurestScore, kSurestScore);
}

}  // namespace eyelid
