#pragma once

#include "addons/wake/frigate_counts.h"
#include "addons/wake/wake_controller.h"

namespace eyelid::addons {

struct FrigateOptions {
  std::string camera;
  std::string prefix = "frigate";
  std::string toggle = "enabled";  // The Frigate switch to use: "enabled" or "detect".
  // The wanted Frigate labels or groups. If this is empty, people, vehicles and animals are wanted.
  std::vector<std::string> find;
  // The time allowed for Frigate to start detecting, because it does not report when it has.
  double start_up_s = 10;
  WakeOptions wake;

  void Validate() const;  // Throws std::invalid_argument.
};

// Switches one of Frigate's cameras off and on over MQTT, and learns from its counts of objects.
class FrigateSwitch {
 public:
  // The options include an MQTT last will that turns the camera on.
  static transport::ClientOptions ClientOptionsFor(const FrigateOptions& options);

  // `inputs.broker` must not be null. The buses, the clock and the log must outlive this object.
  FrigateSwitch(FrigateOptions options, const std::filesystem::path& data_dir,
                WakeController::Inputs inputs, const Clock& clock, const Log& log);

  // Call this several times a second.
  void Poll();
  // Returns a summary to print at the end of a run.
  [[nodiscard]] std::string Summary() const;

 private:
  void OnMessage(const transport::Message& message);
  void ResetCounts();
  void RequestCounts(Time now);
  [[nodiscard]] pipeline::PresenceState Presence(Time now);

  FrigateOptions options_;
  std::string root_;  // The common prefix of the camera's topics.
  transport::Bus& bus_;
  const Clock& clock_;
  const Log& log_;
  WakeController controller_;

  int64_t session_ = 0;
  std::optional<bool> commanded_;  // The state last commanded on this connection.
  std::optional<bool> reported_;   // The state that Frigate last reported.
  IntervalTimer resend_timer_{3s};
  bool frigate_up_ = true;
  bool stream_up_ = true;
  std::optional<Time> on_since_;
  FrigateCounts counts_;
  IntervalTimer request_timer_{5s};
  int unanswered_requests_ = 0;
  std::optional<Time> last_present_;
};

}  // namespace eyelid::addons
