#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "pipeline/learn/learner.h"
#include "pipeline/messages/link.h"
#include "vision/detect/teacher.h"
#include "vision/types/zones.h"

namespace eyelid::pipeline {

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
  Hub(vision::Teacher& teacher, const vision::LabelFilter& wanted, HubEnd& link);
  ~Hub();

  // Gives a camera its zones and its learner, which may be null. If that has a gate already, the
  // camera is sent it. A camera that was never enrolled gets only answers.
  void AddCamera(const std::string& camera, std::unique_ptr<Learner> learner,
                 vision::ZoneFilter zone_filter = {});
  // Drops all that the hub keeps for a camera.
  void RemoveCamera(const std::string& camera);

  // Handles the messages that have come. Returns whether there were any.
  bool Poll();

  // Before a second pass: has the camera's gate learn from any miss at once.
  void RetrainOnMisses(const std::string& camera);
  // Gives the answers of a first pass over a file, for the questions that repeat them. The log
  // must outlive that pass.
  void SetFirstPass(const std::string& camera, std::span<const Observation> first_pass);

  // Gives what the teacher says of a camera's frame, to use if that is asked about.
  void AddPrefetched(const std::string& camera, Time time,
                     std::vector<vision::Detection> detections);
  // Drops all such that are unused.
  void ClearPrefetched(const std::string& camera);

  // A camera's log since it was last taken.
  std::vector<Observation> TakeLog(const std::string& camera);
  // Why the teacher failed on one of the camera's frames, if it has since the last call.
  std::optional<std::string> TakeFailure(const std::string& camera);

  // Null if the camera has none.
  [[nodiscard]] const Learner* LearnerOf(const std::string& camera) const;
  [[nodiscard]] const HubCosts& costs() const { return costs_; }

 private:
  struct PerCamera;
  PerCamera& StateOf(const std::string& camera);
  Observation RunTeacher(const DetectRequest& request, PerCamera& pupil);
  void SendGate(const std::string& camera, std::optional<Gate> gate);
  void Handle(const DetectRequest& request);
  void Handle(const TrackUpdate& update);

  vision::Teacher& teacher_;
  const vision::LabelFilter& wanted_;
  HubEnd& link_;
  HubCosts costs_;
  std::map<std::string, std::unique_ptr<PerCamera>> pupils_;
};

}  // namespace eyelid::pipeline
