#pragma once

#include "addons/radio/running_median.h"
#include "addons/wake/receiver_message.h"
#include "addons/wake/wake_options.h"

namespace eyelid::addons {

// Turns the messages of one camera's receivers into readings, and tracks which have gone silent. A
// receiver is counted from when it first hears one of the camera's tags.
class Receivers {
 public:
  // `known` names the receivers of an earlier run. They count as silent until they send a message.
  Receivers(const WakeOptions& options, const std::vector<std::string>& known, Time now);

  // A `retained` message is of unknown age.
  std::optional<Reading> Parse(const ReceiverMessage& message, bool retained, Time now);

  [[nodiscard]] bool Allows(const std::string& name) const;
  [[nodiscard]] size_t size() const { return receivers_.size(); }
  [[nodiscard]] const std::string& name(size_t receiver) const { return receivers_[receiver].name; }
  // Returns the time since the receiver's last message, if it is offline or unusually quiet.
  [[nodiscard]] std::optional<Time> Silence(size_t receiver, Time now) const;
  // Returns whether all of the receiver's recent readings of the tags had to be rejected.
  [[nodiscard]] bool IsUnusable(size_t receiver, Time now) const;
  // Returns the pause between the receiver's scans, or zero if it does not scan in bursts.
  [[nodiscard]] Time Pause(size_t receiver) const { return receivers_[receiver].Pause(); }
  [[nodiscard]] const ReadingCounts& counts() const { return counts_; }
  void Clear();

 private:
  struct Receiver {
    std::string name;
    Time last_message{};
    bool offline = true;
    Time max_gap{};  // The longest recent gap between any two of its messages.
    std::optional<Time> last_heartbeat;
    RunningMedian heartbeats;

    int rejections = 0;  // The number of consecutive readings that were rejected.
    Time last_rejected{};
    // The times when the receiver last reported any device, last reported one of the tags, and last
    // resumed scanning after a pause.
    Time last_scan{};
    Time last_tag_reading{};
    Time last_resumed{};
    bool hears_others = false;
    RunningMedian pauses;

    void OnMessage(ReceiverMessage::Kind kind, Time now);
    void OnScan(bool is_tag, Time now);
    [[nodiscard]] Time Pause() const;
  };

  std::optional<Reading> ToReading(const ReceiverMessage& message, bool retained, Time now);

  std::vector<std::string> tag_keys_;
  std::vector<std::string> allowed_;
  std::vector<Receiver> receivers_;
  ReadingFilter filter_;
  ReadingCounts counts_;
};

}  // namespace eyelid::addons
