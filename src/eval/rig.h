#pragma once

#include <stdexcept>

#include "camera/camera.h"
#include "hub/hub.h"
#include "link/local_link.h"

namespace eyelid {

// One camera and its hub, for experiments whose frames do not come from files.
class Rig {
 public:
  // The teacher and `wanted` must outlive it.
  Rig(Teacher& teacher, const Wanted& wanted, const CameraOptions& options,
      std::unique_ptr<Learner> learner)
      : hub_(teacher, wanted, link_), camera_(kName, 0, options, link_.Connect(kName)) {
    hub_.Enrol(kName, std::move(learner));
    Settle();
  }

  // Delivers messages until none is left. Returns what the hub logged meanwhile.
  std::vector<Observation> Settle() {
    while (hub_.Poll() || camera_.Poll()) {
    }
    if (const auto failure = hub_.TakeFailure(kName)) throw std::runtime_error(*failure);
    return hub_.TakeLog(kName);
  }

  Camera& camera() { return camera_; }
  [[nodiscard]] const Learner& learner() const { return *hub_.LearnerOf(kName); }

 private:
  static constexpr const char* kName = "camera";

  LocalLink link_;
  Hub hub_;
  Camera camera_;
};

}  // namespace eyelid
