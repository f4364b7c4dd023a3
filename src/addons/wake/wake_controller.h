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

// Keeps watch for one live camera while it sleeps. It listens to the receivers and the triggers,
// stays awake whenever they cannot be relied on, and stores what its Waker learns.
class WakeController {
 public:
  // Either may be null. They must outlive it.
  struct Inputs {
    transport::Bus* broker = nullptr;
    transport::Bus* lines = nullptr;
  };

  static std::vector<std::string> SubscriptionsOf(const WakeOptions& options);

  // The clock and the log must outlive it. Throws std::runtime_error if what it has stored is from
  // a later release.
  WakeController(std::string camera, WakeOptions options, const std::filesystem::path& data_dir,
                 Inputs ears, const Clock& clock, const Log& log);
  WakeController(const WakeController&) = delete;
  WakeController& operator=(const WakeController&) = delete;
  ~WakeController() { Save(); }

  // Call both several times a second. `also` is shown each of the broker's posts.
  void Poll(const std::function<void(const transport::Message&)>& also = {});
  // Returns whether it has decided afresh.
  bool Decide(const pipeline::PresenceState& presence);

  [[nodiscard]] bool awake() const { return awake_; }
  [[nodiscard]] WakeReport Report() const;

 private:
  WakeState Load();
  [[nodiscard]] WakeDecider MakeWaker(WakeState memory) const;
  void Save();
  void Take(const ReceiverMessage& dispatch, bool retained);
  // Why the radio cannot be heeded just now, if so.
  [[nodiscard]] std::string Outage(Time now) const;
  // Why it has yet to earn that.
  [[nodiscard]] std::string Doubts() const;
  [[nodiscard]] std::string Why() const;
  [[nodiscard]] WakeReport::Receiver Describe(size_t receiver, Time now) const;
  [[nodiscard]] size_t TagsLearned() const;
  // For a report or a wake, before it is too late for the usual visit.
  [[nodiscard]] Time LongestWait() const;
  void GiveUpOnDeadReceivers(Time now);
  void Account(const pipeline::PresenceState& presence, Time now);
  void Narrate(Time now);

  std::string camera_;
  WakeOptions options_;
  std::filesystem::path path_;
  Inputs ears_;
  const Clock& clock_;
  const Log& log_;
  RunningMedian latencies_;
  Receivers receivers_;
  std::map<std::string, Time> stored_intervals_;
  Triggers triggers_;
  WakeDecider decider_;

  IntervalTimer slot_;
  Time stepped_;
  bool awake_ = true;
  bool in_view_ = false;
  std::string concern_;  // Why it may not sleep at all.
  std::optional<std::string> narrated_;
  Time all_silent_at_{};
  std::optional<Time> woke_at_;  // Until the camera can tell what it sees.
  bool exploring_ = false;       // Nothing has called for this wake, and nothing has been found.
  WakeReport tally_;
  std::vector<bool> called_slow_;
  size_t saved_learned_ = 0;
  bool seen_since_saved_ = false;
  Time saved_;
};

}  // namespace eyelid::addons
