#pragma once

#include <deque>

#include "addons/radio/reading.h"
#include "addons/radio/rssi_filter.h"
#include "addons/radio/tag_learner.h"

namespace eyelid::addons {

struct WakeDeciderOptions {
  Time slot = 500ms;  // The time between calls to Step.
  // The time for which the caller keeps a woken camera awake, even if the view is empty.
  Time min_awake{};
};

// Decides, slot by slot, whether a camera is to be awake, and learns from what the camera sees.
// Live cameras, Frigate's cameras, the simulation and the replay all use it.
class WakeDecider {
 public:
  // What happened in one slot.
  struct Slot {
    Time end{};
    // The share of the slot's frames that held a subject, or nothing if the camera could not tell.
    std::optional<double> seen;
    bool force_awake = false;    // True if the camera must be awake, whatever the tags say.
    bool radio_reliable = true;  // If false, silence means nothing and nothing is learned.
  };

  // `tag_states` has one entry for each tag. An entry may be default-constructed.
  WakeDecider(const WakeDeciderOptions& options, std::vector<TagState> tag_states);

  void OnReading(const Reading& reading);
  // Returns whether to be awake in the next slot.
  bool Step(const Slot& slot);

  // Sets the time from a wake until the camera can tell what it sees.
  void SetLatency(Time latency) { latency_ = latency; }
  // Starts again asleep and with no readings, but keeps everything that has been learned.
  void Reset();
  // Experiments with a fixed training period call Train for each slot of it, and Trust at its end.
  void Train(const Slot& slot);
  void Trust();

  // Returns whether some tag's signal alone is enough to wake the camera.
  [[nodiscard]] bool RadioWantsWake() const { return radio_score_ > kWakeScore; }
  // Returns whether the camera has slept so long that it wakes to check, whatever the radio says.
  [[nodiscard]] bool exploring() const { return exploring_; }
  [[nodiscard]] RssiLevels LevelsOf(size_t tag, Time now) const;
  [[nodiscard]] const std::vector<TagLearner>& learners() const { return learners_; }
  [[nodiscard]] const std::vector<RssiFilter>& signals(size_t tag) const { return signals_[tag]; }
  [[nodiscard]] std::optional<Time> usual_visit() const { return visit_lengths_.value(); }

 private:
  void UpdateVisit(const Slot& slot);
  void UpdateCameraScore(std::optional<double> seen);

  WakeDeciderOptions options_;
  Time latency_{};
  std::vector<TagLearner> learners_;
  std::vector<std::vector<RssiFilter>> signals_;  // The filters, by tag and then receiver.
  // The levels over the last wake latency, by slot and then tag.
  std::deque<std::vector<RssiLevels>> history_;
  std::optional<TimeSpan> visit_;
  RunningMedian visit_lengths_;

  bool awake_ = false;
  bool exploring_ = false;
  double radio_score_ = -kMaxScore;
  std::deque<double> recent_seen_;  // Slot::seen for the last few slots of this wake.
  double camera_score_ = 0;
  Time asleep_for_{};
};

}  // namespace eyelid::addons
