#pragma once

#include <stdexcept>

#include "pipeline/camera/camera.h"
#include "pipeline/hub/local_hub.h"
#include "run/scan/scan_options.h"

namespace eyelid::lab {

// One camera and its hub, for experiments whose frames do not come from files.
class LocalPipeline {
 public:
  // `teacher` and `wanted` must outlive the pipeline.
  LocalPipeline(vision::Teacher& teacher, const vision::LabelFilter& wanted,
                const pipeline::CameraOptions& options, run::CustomMethod method)
      : analyser_({teacher, wanted}, {}),
        hub_(analyser_, options.medium, std::move(method.learner), costs_),
        camera_(0, options, hub_.link(), std::move(method.scheduler)) {
    Drain();
  }

  // Delivers messages until none is left. Returns what the hub logged meanwhile.
  std::vector<pipeline::Observation> Drain() {
    while (hub_.Poll() || camera_.Poll()) {
    }
    return hub_.TakeLog();
  }

  pipeline::Camera& camera() { return camera_; }
  [[nodiscard]] const pipeline::Learner& learner() const { return *hub_.learner(); }

 private:
  pipeline::Analyser analyser_;
  pipeline::HubCosts costs_;
  pipeline::LocalHub hub_;
  pipeline::Camera camera_;
};

}  // namespace eyelid::lab
