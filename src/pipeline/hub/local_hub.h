#pragma once

#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "pipeline/hub/analyser.h"
#include "pipeline/learn/learner.h"
#include "pipeline/messages/local_link.h"

namespace eyelid::pipeline {

struct HubCosts {
  int64_t frames_taught = 0;
  int64_t crop_calls = 0;  // The extra teacher calls on crops of those frames.
  double teacher_s = 0;
  double learning_s = 0;
};

// Connects a camera to its analyser and its learner, on the camera's own thread. So responses and
// new gates take effect at once in media time, however long they took.
class LocalHub {
 public:
  // The analyser and `costs`, to which the hub adds, must outlive it. The learner may be null. If
  // it has a gate already, that is sent to the camera.
  LocalHub(Analyser& analyser, vision::Medium medium, std::unique_ptr<Learner> learner,
           HubCosts& costs);

  Link& link() { return link_; }
  // Answers the requests that have come. Returns whether there were any, and throws
  // std::exception if the teacher fails.
  bool Poll();
  // Returns the observations since the last call.
  std::vector<Observation> TakeLog() { return std::exchange(log_, {}); }

  // Retrains the gate at once on any miss. Call it before a second pass.
  void RetrainOnMisses();
  // Supplies the log of a first pass over a file, which answers the second pass's repeated
  // requests. The log must outlive the second pass.
  void SetFirstPass(std::span<const Observation> first_pass) { first_pass_ = first_pass; }
  // Supplies the teacher's detections for a frame in advance, in case it is requested.
  void AddPrefetched(Time time, std::vector<vision::Detection> detections) {
    prefetched_[time] = std::move(detections);
  }
  void ClearPrefetched() { prefetched_.clear(); }

  [[nodiscard]] const Learner* learner() const { return learner_.get(); }

 private:
  std::vector<vision::Finding> Detect(const DetectRequest& request);
  std::vector<vision::Finding> Repeat(DetectRequest& request) const;
  void SendGate(std::optional<Gate> gate);

  Analyser& analyser_;
  vision::Medium medium_;
  std::unique_ptr<Learner> learner_;
  HubCosts& costs_;
  LocalLink link_;
  int gate_version_ = 0;
  std::vector<Observation> log_;
  std::span<const Observation> first_pass_;
  std::map<Time, std::vector<vision::Detection>> prefetched_;
};

}  // namespace eyelid::pipeline
