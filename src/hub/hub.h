#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "events/observation.h"
#include "link/link.h"
#include "teacher/teacher.h"

namespace eyelid {

struct HubOptions {
  bool train_gates = true;
  uint64_t seed = 0;
};

struct HubCosts {
  int64_t frames_taught = 0;
  int gates_trained = 0;
  double teacher_s = 0;
  double training_s = 0;
};

// The server's loop. It answers cameras' questions with the teacher, keeps the log from which
// events follow, and sends each camera the gates that it trains for it.
class Hub {
 public:
  // The teacher, `wanted` and the link must outlive the hub.
  Hub(Teacher& teacher, const Wanted& wanted, const HubOptions& options, HubEnd& link);
  ~Hub();

  // Handles the messages that have come. Returns whether there were any.
  bool Poll();

  // A camera's log since it was last taken.

  std::vector<Observation> TakeLog(const std::string& camera);
  // Why the teacher failed on one of the camera's frames, if it has since the last call.
  std::optional<std::string> TakeFailure(const std::string& camera);
  // Drops all that was learned for a camera.
  void Forget(const std::string& camera);

  [[nodiscard]] const HubCosts& costs() const { return costs_; }

 private:
  struct Pupil;
  Pupil& PupilFor(const std::string& camera);
  void Handle(const Question& question);
  void Handle(const TrackUpdate& update);

  Teacher& teacher_;
  const Wanted& wanted_;
  HubOptions options_;
  HubEnd& link_;
  HubCosts costs_;
  std::map<std::string, std::unique_ptr<Pupil>> pupils_;
};

}  // namespace eyelid
