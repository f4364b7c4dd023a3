#pragma once

#include "addons/radio/wake_decider.h"
#include "addons/radio/wake_report.h"
#include "addons/radio/wake_state.h"
#include "addons/wake/receivers.h"
#include "addons/wake/triggers.h"
#include "base/clock.h"
#include "base/log.h"
#include "pipeline/camera/presence.h"

namespace eyelid::addons {

// Decides when one live camera sleeps and wakes. It listens to the receivers and the triggers,
// keeps the camera awake whenever they cannot be relied on, and stores what its WakeDecider learns.
class WakeController {
 public:
  // Either bus may be null. Both must outlive the controller.
  struct Inputs {
    transport::Bus* broker = nullptr;
    transport::Bus* lines = nullptr;
  };

  static std::vector<std::string> SubscriptionsOf(const WakeOptions& options);

  // The clock and the log must outlive the controller. Throws std::runtime_error if the stored
  // state is from a later release.
  WakeController(std::string camera, WakeOptions options, const std::filesystem::path& data_dir,
                 Inputs inputs, const Clock& clock, const Log& log);
  WakeController(const WakeController&) = delete;
  WakeController& operator=(const WakeController&) = delete;
  ~WakeController() { Save(); }

  // Call Poll and Decide several times a second. `on_message` is given every broker message too.
  void Poll(const std::function<void(const transport::Message&)>& on_message = {});
  // Returns whether a new decision was made, which happens once a slot.
  bool Decide(const pipeline::PresenceState& presence);

  [[nodiscard]] bool awake() const { return awake_; }
  [[nodiscard]] WakeReport Report() const;

 private:
  WakeState Load();
  [[nodiscard]] WakeDecider MakeDecider(WakeState state) const;
  void Save();
  void OnReceiverMessage(const ReceiverMessage& message, bool retained);
  // Returns why the radio cannot be relied on just now, or "" if it can.
  [[nodiscard]] std::string OutageReason(Time now) const;
  // Returns why the camera is not yet ready to sleep, outages aside, or "" if it is ready.
  [[nodiscard]] std::string NotReadyReason() const;
  [[nodiscard]] std::string StateReason() const;
  [[nodiscard]] WakeReport::Receiver Describe(size_t receiver, Time now) const;
  [[nodiscard]] size_t TagsLearned() const;
  // Returns how long a receiver's report or a wake may take before the usual visit is missed.
  [[nodiscard]] Time MaxUsefulDelay() const;
  void DropDeadReceivers(Time now);
  void UpdateStats(const pipeline::PresenceState& presence, Time now);
  void LogChanges(Time now);

  std::string camera_;
  WakeOptions options_;
  std::filesystem::path path_;
  Inputs inputs_;
  const Clock& clock_;
  const Log& log_;
  RunningMedian latencies_;
  Receivers receivers_;
  std::map<std::string, Time> stored_intervals_;
  Triggers triggers_;
  WakeDecider decider_;

  IntervalTimer slot_timer_;
  Time last_step_;
  bool awake_ = true;
  bool in_view_ = false;
  std::string stay_awake_reason_;  // Why the camera may not sleep at all, or "" if it may.
  std::optional<std::string> logged_reason_;
  Time all_silent_at_{};
  // The time of the latest wake, kept until the camera can tell what it sees.
  std::optional<Time> woke_at_;
  // True during an exploratory wake, until a subject is found or something else calls for a wake.
  bool exploring_ = false;
  WakeReport stats_;
  std::vector<bool> logged_slow_;
  size_t saved_learned_ = 0;
  bool seen_since_saved_ = false;
  Time last_save_;
};

}  // namespace eyelid::addons
