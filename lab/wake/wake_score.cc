#include "lab/wake/wake_score.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "addons/radio/energy.h"
#include "lab/gate/parallel.h"

namespace eyelid::lab {
namespace {

constexpr Time kMinVisitLength = 2s;

double Fraction(int64_t part, int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

// Scores one walk, a slot at a time.
class Scorer {
 public:
  Scorer(Time slot, bool listens) : slot_(slot), listens_(listens) {}

  void Add(int detections, bool powered, bool switched, bool seeing) {
    const addons::EnergyModel model;
    const Time on = powered ? slot_ : Time{};
    const double energy_j = model.CameraJ(on, slot_ - on, switched ? 1 : 0) +
                            (listens_ ? model.receiver_w * Seconds(slot_) : 0);
    const int right = seeing ? detections : kFramesPerSlot - detections;
    score_ += {.frames = kFramesPerSlot,
               .right = right,
               .detections = detections,
               .caught = seeing ? detections : 0,
               .wakes = switched && powered ? 1 : 0,
               .length = slot_,
               .energy_j = energy_j,
               .wrong_energy_j = energy_j * (kFramesPerSlot - right) / kFramesPerSlot};
    if (2 * detections < kFramesPerSlot) {
      EndVisit();
      return;
    }
    visit_ += slot_;
    visit_seen_ = visit_seen_ || seeing;
  }
  WakeScore Finish() {
    EndVisit();
    return score_;
  }

 private:
  void EndVisit() {
    const bool seen = std::exchange(visit_seen_, false);
    if (std::exchange(visit_, Time{}) >= kMinVisitLength)
      score_ += {.visits = 1, .visits_caught = seen ? 1 : 0};
  }

  Time slot_;
  bool listens_;
  WakeScore score_;
  Time visit_{};
  bool visit_seen_ = false;
};

WakeScore ScoreWalk(const WakeTrial& trial, const Walk& walk, WakePolicy& policy) {
  policy.Begin();
  Scorer scorer(trial.slot, policy.listens());
  bool powered = policy.always_on();
  bool was_powered = powered;
  Time powered_for = powered ? trial.latency : Time{};
  for (int64_t i = 0; i < std::ssize(walk.slots); ++i) {
    const Walk::Slot& slot = walk.slots[i];
    const bool seeing = powered && powered_for >= trial.latency;
    if (std::cmp_greater_equal(i, trial.unscored_slots))
      scorer.Add(slot.detections, powered, powered != was_powered, seeing);
    powered_for = powered ? powered_for + trial.slot : Time{};
    was_powered = powered;
    powered = policy.Decide(slot, (i + 1) * trial.slot,
                            seeing ? std::optional(ShareSeen(slot)) : std::nullopt);
  }
  return scorer.Finish();
}

}  // namespace

WakeScore& WakeScore::operator+=(const WakeScore& other) {
  for (const auto count :
       {&WakeScore::frames, &WakeScore::right, &WakeScore::detections, &WakeScore::caught,
        &WakeScore::visits, &WakeScore::visits_caught, &WakeScore::wakes}) {
    this->*count += other.*count;
  }
  length += other.length;
  energy_j += other.energy_j;
  wrong_energy_j += other.wrong_energy_j;
  return *this;
}

double WakeScore::Accuracy() const { return Fraction(right, frames); }
double WakeScore::Recall() const { return Fraction(caught, detections); }
double WakeScore::VisitRecall() const { return Fraction(visits_caught, visits); }
double WakeScore::RelativeEnergy() const {
  return energy_j / addons::EnergyModel().CameraJ(length, {}, 0);
}
double WakeScore::WakesPerMinute() const {
  return static_cast<double>(wakes) * Seconds(60s) / Seconds(length);
}

WakeScore ScoreTrial(const WakeTrial& trial, WakePolicy& policy) {
  WakeScore score;
  for (const Walk& walk : trial.test) score += ScoreWalk(trial, walk, policy);
  return score;
}

WakeScore WakeScores::Pooled() const {
  WakeScore pooled;
  for (const WakeScore& run : runs) pooled += run;
  return pooled;
}

std::vector<double> WakeScores::Each(double (WakeScore::*measure)() const) const {
  std::vector<double> values(runs.size());
  std::ranges::transform(runs, values.begin(), measure);
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return values;
}

double WakeScores::Mean(double (WakeScore::*measure)() const) const {
  const std::vector<double> values = Each(measure);
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::map<std::string, WakeScores> ComparePolicies(std::span<const NamedPolicy> policies,
                                                  size_t count,
                                                  const std::function<WakeTrial(size_t)>& draw) {
  const auto by_trial = InParallel(count, [&](size_t index) {
    const WakeTrial trial = draw(index);
    std::vector<WakeScore> scores;
    for (const NamedPolicy& policy : policies)
      scores.push_back(ScoreTrial(trial, *policy.make(trial)));
    return scores;
  });
  std::map<std::string, WakeScores> results;
  for (const std::vector<WakeScore>& scores : by_trial) {
    for (size_t i = 0; i < scores.size(); ++i) results[policies[i].name].runs.push_back(scores[i]);
  }
  return results;
}

}  // namespace eyelid::lab
