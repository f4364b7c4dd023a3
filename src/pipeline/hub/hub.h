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
  int64_t crop_calls = 0;  // The extra teacher calls on crops of those frames.
  double teacher_s = 0;
  double learning_s = 0;
};

// The hub's half of the pipeline. It runs the teacher on cameras' requests, keeps the log from
// which events are derived, and sends each camera the gates that its learner makes.
class Hub {
 public:
  // The teacher, `wanted` and the link must outlive the hub.
  Hub(vision::Teacher& teacher, const vision::LabelFilter& wanted, HubEnd& link);
  ~Hub();

  // Gives a camera its zones and its learner, which may be null. If the learner has a gate already,
  // it is sent to the camera. A camera that was never added gets only responses.
  void AddCamera(const std::string& camera, std::unique_ptr<Learner> learner,
                 vision::ZoneFilter zone_filter = {});
  // Drops all that the hub keeps for a camera.
  void RemoveCamera(const std::string& camera);

  // Handles the messages that have come. Returns whether there were any.
  bool Poll();

  // Retrains the camera's gate at once on any miss. Call it before a second pass.
  void RetrainOnMisses(const std::string& camera);
  // Supplies the log of a first pass over a file, which answers the second pass's repeated
  // requests. The log must outlive the second pass.
  void SetFirstPass(const std::string& camera, std::span<const Observation> first_pass);

  // Supplies the teacher's detections for a camera's frame in advance, in case it is requested.
  void AddPrefetched(const std::string& camera, Time time,
                     std::vector<vision::Detection> detections);
  // Drops the camera's prefetched detections that have not been used.
  void ClearPrefetched(const std::string& camera);

  // Returns a camera's log since the last call, and clears it.
  std::vector<Observation> TakeLog(const std::string& camera);
  // Why the teacher failed on one of the camera's frames, if it has since the last call.
  std::optional<std::string> TakeFailure(const std::string& camera);

  // Returns null if the camera has no learner.
  [[nodiscard]] const Learner* LearnerOf(const std::string& camera) const;
  [[nodiscard]] const HubCosts& costs() const { return costs_; }

 private:
  struct PerCamera;
  PerCamera& StateOf(const std::string& camera);
  Observation RunTeacher(const DetectRequest& request, PerCamera& state);
  void SendGate(const std::string& camera, std::optional<Gate> gate);
  void Handle(const DetectRequest& request);
  void Handle(const TrackUpdate& update);

  vision::Teacher& teacher_;
  const vision::LabelFilter& wanted_;
  HubEnd& link_;
  HubCosts costs_;
  std::map<std::string, std::unique_ptr<PerCamera>> cameras_;
};

}  // namespace eyelid::pipeline
