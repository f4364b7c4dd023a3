#include "addons/radio/wake_decider.h"

#include <algorithm>
#include <cmath>

#include "vision/types/sighting.h"

namespace eyelid::addons {
namespace {

// What the camera sees outweighs any signal, and fades once it sleeps.
constexpr double kCameraScore = 2 * kMaxScore;
constexpr Time kCameraFade = 1s;
// A detector overlooks a subject now and then, so one empty slot ends nothing.
constexpr size_t kGlancesHeld = 3;
// It looks now and then whatever the radio says, in case that has changed, for a twentieth of the
// time at most.
constexpr Time kMinExploringInterval = 30s;
constexpr int kSleepPerExploring = 20;

double Faded(double score, Time time) {
  return score * std::exp(-Seconds(time) / Seconds(kCameraFade));
}

}  // namespace

WakeDecider::WakeDecider(const WakeDeciderOptions& options, std::vector<TagState> lessons)
    : options_(options), signals_(lessons.size()) {
  for (TagState& lesson : lessons) pupils_.emplace_back(std::move(lesson));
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
  glances_.clear();
  camera_score_ = 0;
  asleep_for_ = {};
}

void WakeDecider::Trust() {
  for (TagLearner& pupil : pupils_) pupil.Trust();
}

// What is seen now goes with the levels on which a camera would have had to wake for it.
void WakeDecider::Train(const Slot& slot) {
  const size_t delay = 1 + (latency_ + options_.slot / 2) / options_.slot;
  if (!slot.radio_reliable) history_.clear();
  while (history_.size() > delay) history_.pop_front();
  if (slot.seen && history_.size() == delay) {
    for (size_t tag = 0; tag < pupils_.size(); ++tag)
      pupils_[tag].Observe(slot.end, {.levels = history_.front()[tag], .seen = *slot.seen});
  }
  std::vector<RssiLevels>& by_tag = history_.emplace_back();
  for (size_t tag = 0; tag < pupils_.size(); ++tag) by_tag.push_back(LevelsOf(tag, slot.end));
}

void WakeDecider::NoteVisit(const Slot& slot) {
  if (slot.seen > 0) {
    visit_ = {.start = visit_ ? visit_->start : slot.end - options_.slot, .end = slot.end};
  } else if (visit_ && std::chrono::abs(slot.end - visit_->end) >= vision::kVisitGap) {
    visit_lengths_.Add(std::chrono::abs(visit_->Length()));
    visit_.reset();
    const bool explained = std::ranges::any_of(pupils_, [](const TagLearner& pupil) {
      return pupil.state().trusted && pupil.PredictedVisit();
    });
    for (TagLearner& pupil : pupils_) pupil.EndVisit(explained);
  }
}

void WakeDecider::Glance(std::optional<double> seen) {
  if (!seen) {
    glances_.clear();
    camera_score_ = Faded(camera_score_, options_.slot);
    return;
  }
  glances_.push_back(*seen);
  if (glances_.size() > kGlancesHeld) glances_.pop_front();
  camera_score_ = kCameraScore * (2 * std::ranges::max(glances_) - 1);
}

RssiLevels WakeDecider::LevelsOf(size_t tag, Time now) const {
  RssiLevels levels;
  for (const RssiFilter& signal : signals_[tag]) levels.push_back(signal.Level(now));
  return levels;
}

bool WakeDecider::Step(const Slot& slot) {
  Train(slot);
  NoteVisit(slot);
  Glance(slot.seen);
  radio_score_ = -kMaxScore;
  for (size_t tag = 0; tag < pupils_.size(); ++tag)
    radio_score_ = std::max(radio_score_, pupils_[tag].Score(history_.back()[tag]));

  asleep_for_ = awake_ ? Time{} : asleep_for_ + options_.slot;
  const bool called = slot.force_awake || radio_score_ + camera_score_ > kWakeScore;
  exploring_ =
      !called && asleep_for_ >= std::max(kMinExploringInterval,
                                         kSleepPerExploring * (latency_ + options_.min_awake));
  if (called || exploring_) {
    awake_ = true;
  } else if (slot.seen) {
    // A nap that is over before the camera could have started again is not worth taking.
    const double camera = std::max(camera_score_, Faded(camera_score_, latency_));
    awake_ = radio_score_ + camera >= kSleepScore;
  }
  return awake_;
}

}  // namespace eyelid::addons
