#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/zones.h"
#include "learn/learner.h"
#include "link/link.h"
#include "teacher/teacher.h"

namespace eyelid {

struct HubCosts {
  int64_t frames_taught = 0;
  int64_t close_looks = 0;  // Further calls, about a part of such a frame.
  double teacher_s = 0;
  double learning_s = 0;
};

// The server's loop. It answers cameras' questions with the teacher, keeps the log from which
// events follow, and sends each camera the gates that its learner makes.
class Hub {
 public:
  // The teacher, `wanted` and the link must outlive the hub.
  Hub(Teacher& teacher, const Wanted& wanted, HubEnd& link);
  ~Hub();

  // Gives a camera its zones and its learner, which may be null. If that has a gate already, the
  // camera is sent it. A camera that was never enrolled gets only answers.
  void Enrol(const std::string& camera, std::unique_ptr<Learner> learner, Zoning zoning = {});
  // Drops all that the hub keeps for a camera.
  void Forget(const std::string& camera);

  // Handles the messages that have come. Returns whether there were any.
  bool Poll();

  // Before a second pass: has the camera's gate learn from any miss at once.
  void Mend(const std::string& camera);
  // Gives the answers of a first pass over a file, for the questions that repeat them. The log
  // must outlive that pass.
  void Remind(const std::string& camera, std::span<const Observation> first_pass);

  // Gives what the teacher says of a camera's frame, to use if that is asked about.
  void Prime(const std::string& camera, Time time, std::vector<Detection> detections);
  // Drops all such that are unused.
  void Unprime(const std::string& camera);

  // A camera's log since it was last taken.
  std::vector<Observation> TakeLog(const std::string& camera);
  // Why the teacher failed on one of the camera's frames, if it has since the last call.
  std::optional<std::string> TakeFailure(const std::string& camera);

  // Null if the camera has none.
  [[nodiscard]] const Learner* LearnerOf(const std::string& camera) const;
  [[nodiscard]] const HubCosts& costs() const { return costs_; }

 private:
  struct Pupil;
  Pupil& PupilFor(const std::string& camera);
  Observation Teach(const Question& question, Pupil& pupil);
  void Issue(const std::string& camera, std::optional<Gate> gate);
  void Handle(const Question& question);
  void Handle(const TrackUpdate& update);
  void Handle(const PhaseEnd& end);

  Teacher& teacher_;
  const Wanted& wanted_;
  HubEnd& link_;
  HubCosts costs_;
  std::map<std::string, std::unique_ptr<Pupil>> pupils_;
};

}  // namespace eyelid
