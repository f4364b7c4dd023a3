#pragma once

#include <deque>

#include "addons/radio/reading.h"
#include "addons/radio/rssi_filter.h"
#include "addons/radio/tag_learner.h"

namespace eyelid::addons {

struct WakeDeciderOptions {
  Time slot = 500ms;  // Between steps.
  Time min_awake{};   // For which its owner keeps a woken camera awake, however empty the view.
};

// Decides, slot by slot, whether a camera is to be awake, and learns from what it then sees.
// Live cameras, Frigate's, the simulation and the replay all use it.
class WakeDecider {
 public:
  // What happened in one slot.
  struct Slot {
    Time end{};
    // The share of its frames that held a subject. Nothing if the camera could not tell.
    std::optional<double> seen;
    bool force_awake = false;    // It must be awake, whatever the tags say.
    bool radio_reliable = true;  // Otherwise silence means nothing, and nothing is learned.
  };

  // There is a lesson for each tag, and it may be blank.
  WakeDecider(const WakeDeciderOptions& options, std::vector<TagState> lessons);

  void OnReading(const Reading& reading);
  // Returns whether to be awake in the next slot.
  bool Step(const Slot& slot);

  // From a wake until the camera can tell what it sees.
  void SetLatency(Time latency) { latency_ = latency; }
  // Starts again asleep, with no signals and with all that it has learned.
  void Reset();
  // For experiments with a set time for training: a slot of that, and its end.
  void Train(const Slot& slot);
  void Trust();

  // Whether some tag's signal alone is enough to wake the camera.
  [[nodiscard]] bool RadioWantsWake() const { return radio_score_ > kWakeScore; }
  // Whether it has slept so long that it looks, whatever the radio says.
  [[nodiscard]] bool exploring() const { return exploring_; }
  [[nodiscard]] RssiLevels LevelsOf(size_t tag, Time now) const;
  [[nodiscard]] const std::vector<TagLearner>& learners() const { return pupils_; }
  [[nodiscard]] const std::vector<RssiFilter>& signals(size_t tag) const { return signals_[tag]; }
  [[nodiscard]] std::optional<Time> usual_visit() const { return visit_lengths_.value(); }

 private:
  void NoteVisit(const Slot& slot);
  void Glance(std::optional<double> seen);

  WakeDeciderOptions options_;
  Time latency_{};
  std::vector<TagLearner> pupils_;
  std::vector<std::vector<RssiFilter>> signals_;  // By tag and receiver.
  std::deque<std::vector<RssiLevels>> history_;   // By slot and tag, over the latency.
  std::optional<TimeSpan> visit_;
  RunningMedian visit_lengths_;

  bool awake_ = false;
  bool exploring_ = false;
  double radio_score_ = -kMaxScore;
  std::deque<double> glances_;  // What it last saw in this wake.
  double camera_score_ = 0;
  Time asleep_for_{};
};

}  // namespace eyelid::addons
