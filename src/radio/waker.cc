#include "radio/waker.h"

#include <algorithm>
#include <cmath>

#include "core/sighting.h"

namespace eyelid {
namespace {

// What the camera sees outweighs any signal, and fades once it sleeps.
constexpr double kCameraScore = 2 * kSurestScore;
constexpr Time kCameraFade = 1s;
// A detector overlooks a subject now and then, so one empty slot ends nothing.
constexpr size_t kGlancesHeld = 3;
// It looks now and then whatever the radio says, in case that has changed, for a twentieth of the
// time at most.
constexpr Time kLeastExploringInterval = 30s;
constexpr int kSleepPerExploring = 20;

double Faded(double score, Time time) {
  return score * std::exp(-Seconds(time) / Seconds(kCameraFade));
}

}  // namespace

Waker::Waker(const WakerOptions& options, std::vector<TagLesson> lessons)
    : options_(options), signals_(lessons.size()) {
  for (TagLesson& lesson : lessons) pupils_.emplace_back(std::move(lesson));
}

void Waker::Hear(const Reading& reading) {
  std::vector<Signal>& signals = signals_.at(reading.tag);
  signals.resize(std::max(signals.size(), reading.receiver + 1));
  signals[reading.receiver].Add(reading.time, reading.rssi_dbm, reading.pause);
}

void Waker::Rewind() {
  for (std::vector<Signal>& signals : signals_) signals.clear();
  history_.clear();
  visit_.reset();
  awake_ = false;
  glances_.clear();
  camera_score_ = 0;
  asleep_for_ = {};
}

void Waker::Graduate() {
  for (Pupil& pupil : pupils_) pupil.Graduate();
}

// What is seen now goes with the levels on which a camera would have had to wake for it.
void Waker::Study(const Slot& slot) {
  const size_t delay = 1 + (latency_ + options_.slot / 2) / options_.slot;
  if (!slot.radio_sound) history_.clear();
  while (history_.size() > delay) history_.pop_front();
  if (slot.seen && history_.size() == delay) {
    for (size_t tag = 0; tag < pupils_.size(); ++tag)
      pupils_[tag].Observe(slot.end, {.levels = history_.front()[tag], .seen = *slot.seen});
  }
  std::vector<Levels>& by_tag = history_.emplace_back();
  for (size_t tag = 0; tag < pupils_.size(); ++tag) by_tag.push_back(LevelsOf(tag, slot.end));
}

void Waker::NoteVisit(const Slot& slot) {
  if (slot.seen > 0) {
    visit_ = {.start = visit_ ? visit_->start : slot.end - options_.slot, .end = slot.end};
  } else if (visit_ && std::chrono::abs(slot.end - visit_->end) >= kVisitGap) {
    visit_lengths_.Add(std::chrono::abs(visit_->Length()));
    visit_.reset();
    const bool explained = std::ranges::any_of(
        pupils_, [](const Pupil& pupil) { return pupil.lesson().trusted && pupil.Foretold(); });
    for (Pupil& pupil : pupils_) pupil.EndVisit(explained);
  }
}

void Waker::Glance(std::optional<double> seen) {
  if (!seen) {
    glances_.clear();
    camera_score_ = Faded(camera_score_, options_.slot);
    return;
  }
  glances_.push_back(*seen);
  if (glances_.size() > kGlancesHeld) glances_.pop_front();
  camera_score_ = kCameraScore * (2 * std::ranges::max(glances_) - 1);
}

Levels Waker::LevelsOf(size_t tag, Time now) const {
  Levels levels;
  for (const Signal& signal : signals_[tag]) levels.push_back(signal.Level(now));
  return levels;
}

bool Waker::Step(const Slot& slot) {
  Study(slot);
  NoteVisit(slot);
  Glance(slot.seen);
  radio_score_ = -kSurestScore;
  for (size_t tag = 0; tag < pupils_.size(); ++tag)
    radio_score_ = std::max(radio_score_, pupils_[tag].Score(history_.back()[tag]));

  asleep_for_ = awake_ ? Time{} : asleep_for_ + options_.slot;
  const bool called = slot.held || radio_score_ + camera_score_ > kWakeScore;
  exploring_ =
      !called && asleep_for_ >= std::max(kLeastExploringInterval,
                                         kSleepPerExploring * (latency_ + options_.shortest_look));
  if (called || exploring_) {
    awake_ = true;
  } else if (slot.seen) {
    // A nap that is over before the camera could have started again is not worth taking.
    const double camera = std::max(camera_score_, Faded(camera_score_, latency_));
    awake_ = radio_score_ + camera >= kSleepScore;
  }
  return awake_;
}

}  // namespace eyelid
