#pragma once

#include "addons/wake/frigate_counts.h"
#include "addons/wake/wake_controller.h"

namespace eyelid::addons {

struct FrigateOptions {
  std::string camera;
  std::string prefix = "frigate";
  std::string toggle = "enabled";  // Or "detect".
  std::vector<std::string> find;   // Frigate's labels, or groups. Empty for all three groups.
  double start_up_s = 10;          // Frigate does not say when it has begun to detect.
  WakeOptions wake;

  void Validate() const;  // Throws std::invalid_argument.
};

// Switches one of Frigate's cameras off and on over MQTT, and learns from its counts of objects.
class FrigateSwitch {
 public:
  // Its will turns the camera on.
  static transport::ClientOptions ClientOptionsFor(const FrigateOptions& options);

  // There must be a broker. All but the options must outlive it.
  FrigateSwitch(FrigateOptions options, const std::filesystem::path& data_dir,
                WakeController::Inputs ears, const Clock& clock, const Log& log);

  // Call it several times a second.
  void Poll();
  // For the end of a run.
  [[nodiscard]] std::string Summary() const;

 private:
  void Read(const transport::Message& post);
  void ForgetCounts();
  void AskForCounts(Time now);
  [[nodiscard]] pipeline::PresenceState Presence(Time now);

  FrigateOptions options_;
  std::string root_;  // Of the camera's topics.
  transport::Bus& bus_;
  const Clock& clock_;
  const Log& log_;
  WakeController controller_;

  int64_t session_ = 0;
  std::optional<bool> ordered_;   // On this connection.
  std::optional<bool> reported_;  // By Frigate.
  IntervalTimer insisting_{3s};
  bool frigate_up_ = true;
  bool stream_up_ = true;
  std::optional<Time> on_since_;
  FrigateCounts counts_;
  IntervalTimer asking_{5s};
  int unanswered_requests_ = 0;
  std::optional<Time> last_present_;
};

}  // namespace eyelid::addons
