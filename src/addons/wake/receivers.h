#pragma once

#include "addons/radio/running_median.h"
#include "addons/wake/receiver_message.h"
#include "addons/wake/wake_options.h"

namespace eyelid::addons {

// One camera's receivers: it turns their messages into readings, and knows which have gone silent.
// A receiver counts from when it first hears one of the camera's tags.
class Receivers {
 public:
  // `known` are from an earlier run, and are silent until they are heard from.
  Receivers(const WakeOptions& options, const std::vector<std::string>& known, Time now);

  // A `retained` message is of unknown age.
  std::optional<Reading> Parse(const ReceiverMessage& dispatch, bool retained, Time now);

  [[nodiscard]] bool Allows(const std::string& name) const;
  [[nodiscard]] size_t size() const { return receivers_.size(); }
  [[nodiscard]] const std::string& name(size_t receiver) const { return receivers_[receiver].name; }
  // Since it was last heard from, if that is too long for it.
  [[nodiscard]] std::optional<Time> Silence(size_t receiver, Time now) const;
  // Whether all that it says of the tags has to be ignored.
  [[nodiscard]] bool IsUnusable(size_t receiver, Time now) const;
  // Between its scans, if it scans in bursts.
  [[nodiscard]] Time Pause(size_t receiver) const { return receivers_[receiver].Pause(); }
  [[nodiscard]] const ReadingCounts& counts() const { return counts_; }
  void Clear();

 private:
  struct Receiver {
    std::string name;
    Time heard{};
    bool gone = true;
    Time longest_gap{};  // Of late, between any of its messages.
    std::optional<Time> last_heartbeat;
    RunningMedian heartbeats;

    int refusals = 0;  // In a row.
    Time refused{};
    // When it last reported any device, one of the tags, and after a pause.
    Time scanned{};
    Time heard_tag{};
    Time resumed{};
    bool hears_others = false;
    RunningMedian pauses;

    void Note(ReceiverMessage::Kind kind, Time now);
    void NoteScan(bool of_tag, Time now);
    [[nodiscard]] Time Pause() const;
  };

  std::optional<Reading> Check(const ReceiverMessage& dispatch, bool retained, Time now);

  std::vector<std::string> tag_keys_;
  std::vector<std::string> allowed_;
  std::vector<Receiver> receivers_;
  ReadingFilter filter_;
  ReadingCounts counts_;
};

}  // namespace eyelid::addons
