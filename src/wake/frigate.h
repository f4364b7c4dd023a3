#pragma once

#include "wake/frigate_counts.h"
#include "wake/sentinel.h"

namespace eyelid {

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
  static Membership MembershipOf(const FrigateOptions& options);

  // There must be a broker. All but the options must outlive it.
  FrigateSwitch(FrigateOptions options, const std::filesystem::path& data_dir, Sentinel::Ears ears,
                const Clock& clock, const Log& log);

  // Call it several times a second.
  void Tick();
  // For the end of a run.
  [[nodiscard]] std::string Summary() const;

 private:
  void Read(const Post& post);
  void ForgetCounts();
  void AskForCounts(Time now);
  [[nodiscard]] Testimony Testify(Time now);

  FrigateOptions options_;
  std::string root_;  // Of the camera's topics.
  Bus& bus_;
  const Clock& clock_;
  const Log& log_;
  Sentinel sentinel_;

  int64_t session_ = 0;
  std::optional<bool> ordered_;   // On this connection.
  std::optional<bool> reported_;  // By Frigate.
  Periodic insisting_{3s};
  bool frigate_up_ = true;
  bool stream_up_ = true;
  std::optional<Time> on_since_;
  FrigateCounts counts_;
  Periodic asking_{5s};
  int unanswered_requests_ = 0;
  std::optional<Time> last_present_;
};

}  // namespace eyelid
