#include "addons/radio/wake_decider.h"

#include <algorithm>
#include <cmath>

#include "vision/types/sighting.h"

namespace eyelid::addons {
namespace {

// What the camera sees outweighs any radio signal, and decays once the camera sleeps.
constexpr double kCameraScore = 2 * kMaxScore;
constexpr Time kCameraDecayTime = 1s;
// A detector overlooks a subject now and then, so one empty slot ends nothing.
constexpr size_t kRecentSlots = 3;
// The camera wakes now and then whatever the radio says, in case the signals have changed their
// meaning. These exploratory wakes take a twentieth of the time at most.
constexpr Time kMinExploringInterval = 30s;
constexpr int kSleepPerExploratoryWake = 20;

double Decayed(double score, Time time) {
  return score * std::exp(-Seconds(time) / Seconds(kCameraDecayTime));
}

}  // namespace

WakeDecider::WakeDecider(const WakeDeciderOptions& options, std::vector<TagState> tag_states)
    : options_(options), signals_(tag_states.size()) {
  for (TagState& tag_state : tag_states) learners_.emplace_back(std::move(tag_state));
}

void WakeDecider::OnReading(const Reading& reading) {
  std::vector<RssiFilter>& signals = signals_.at(reading.tag);
  signals.resize(std::max(signals.size(), reading.receiver + 1));
  signals[reading.receiver].Add(reading.time, reading.rssi_dbm, reading.pause);
}

void WakeDecider::Reset() {
  for (std::vector<RssiFilter>& signals : signals_) signals.clear();
  history_.clear();
  visit_.reset();
  awake_ = false;
  recent_seen_.clear();
  camera_score_ = 0;
  asleep_for_ = {};
}

void WakeDecider::Trust() {
  for (TagLearner& learner : learners_) learner.Trust();
}

// What is seen now is paired with the levels of one wake latency ago, when the camera would have
// had to wake to see it.
void WakeDecider::Train(const Slot& slot) {
  const size_t delay = 1 + (latency_ + options_.slot / 2) / options_.slot;
  if (!slot.radio_reliable) history_.clear();
  while (history_.size() > delay) history_.pop_front();
  if (slot.seen && history_.size() == delay) {
    for (size_t tag = 0; tag < learners_.size(); ++tag)
      learners_[tag].Observe(slot.end, {.levels = history_.front()[tag], .seen = *slot.seen});
  }
  std::vector<RssiLevels>& by_tag = history_.emplace_back();
  for (size_t tag = 0; tag < learners_.size(); ++tag) by_tag.push_back(LevelsOf(tag, slot.end));
}

void WakeDecider::UpdateVisit(const Slot& slot) {
  if (slot.seen > 0) {
    visit_ = {.start = visit_ ? visit_->start : slot.end - options_.slot, .end = slot.end};
  } else if (visit_ && std::chrono::abs(slot.end - visit_->end) >= vision::kVisitGap) {
    visit_lengths_.Add(std::chrono::abs(visit_->Length()));
    visit_.reset();
    const bool explained = std::ranges::any_of(learners_, [](const TagLearner& learner) {
      return learner.state().trusted && learner.PredictedVisit();
    });
    for (TagLearner& learner : learners_) learner.EndVisit(explained);
  }
}

void WakeDecider::UpdateCameraScore(std::optional<double> seen) {
  if (!seen) {
    recent_seen_.clear();
    camera_score_ = Decayed(camera_score_, options_.slot);
    return;
  }
  recent_seen_.push_back(*seen);
  if (recent_seen_.size() > kRecentSlots) recent_seen_.pop_front();
  camera_score_ = kCameraScore * (2 * std::ranges::max(recent_seen_) - 1);
}

RssiLevels WakeDecider::LevelsOf(size_t tag, Time now) const {
  RssiLevels levels;
  for (const RssiFilter& signal : signals_[tag]) levels.push_back(signal.Level(now));
  return levels;
}

bool WakeDecider::Step(const Slot& slot) {
  Train(slot);
  UpdateVisit(slot);
  UpdateCameraScore(slot.seen);
  radio_score_ = -kMaxScore;
  for (size_t tag = 0; tag < learners_.size(); ++tag)
    radio_score_ = std::max(radio_score_, learners_[tag].Score(history_.back()[tag]));

  asleep_for_ = awake_ ? Time{} : asleep_for_ + options_.slot;
  const bool wake_wanted = slot.force_awake || radio_score_ + camera_score_ > kWakeScore;
  exploring_ = !wake_wanted &&
               asleep_for_ >= std::max(kMinExploringInterval,
                                       kSleepPerExploratoryWake * (latency_ + options_.min_awake));
  if (wake_wanted || exploring_) {
    awake_ = true;
  } else if (slot.seen) {
    // It is not worth sleeping for less time than the camera takes to start again.
    const double camera = std::max(camera_score_, Decayed(camera_score_, latency_));
    awake_ = radio_score_ + camera >= kSleepScore;
  }
  return awake_;
}

}  // namespace eyelid::addons
