#pragma once

#include <stdexcept>

#include "pipeline/camera/camera.h"
#include "pipeline/hub/hub.h"
#include "pipeline/messages/local_link.h"
#include "run/scan/scan_options.h"

namespace eyelid::lab {

// One camera and its hub, for experiments whose frames do not come from files.
class LocalPipeline {
 public:
  // `teacher` and `wanted` must outlive the pipeline.
  LocalPipeline(vision::Teacher& teacher, const vision::LabelFilter& wanted,
                const pipeline::CameraOptions& options, run::CustomMethod method)
      : hub_(teacher, wanted, link_),
        camera_(kName, 0, options, link_.Connect(kName), std::move(method.scheduler)) {
    hub_.AddCamera(kName, std::move(method.learner));
    Drain();
  }

  // Delivers messages until none is left. Returns what the hub logged meanwhile.
  std::vector<pipeline::Observation> Drain() {
    while (hub_.Poll() || camera_.Poll()) {
    }
    if (const auto failure = hub_.TakeFailure(kName)) throw std::runtime_error(*failure);
    return hub_.TakeLog(kName);
  }

  pipeline::Camera& camera() { return camera_; }
  [[nodiscard]] const pipeline::Learner& learner() const { return *hub_.LearnerOf(kName); }

 private:
  static constexpr const char* kName = "camera";

  pipeline::LocalLink link_;
  pipeline::Hub hub_;
  pipeline::Camera camera_;
};

}  // namespace eyelid::lab
