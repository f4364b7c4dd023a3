#pragma once

#include <functional>

#include "base/random.h"
#include "run/scan/scan_options.h"
#include "vision/train/example.h"
#include "vision/train/training_config.h"

// The self-training sensor as its paper describes it. It alternates between phases, trains at the
// end of each, and trusts every gate that it makes.

namespace eyelid::lab {

// In training every frame is sent, and in execution those that the gate passes.
enum class Phase : uint8_t { kTraining, kExecution };

// The camera's half of the method.
struct PhaseOptions {
  struct Step {
    Phase phase = Phase::kTraining;
    int64_t frames = 0;
  };

  // Repeated for as long as there are frames. At five a second: ten seconds, then five minutes.
  std::vector<Step> plan = {{Phase::kTraining, 50}, {Phase::kExecution, 1500}};
  int64_t frames_at_minimum_rate = 32;  // One rejected frame in this many is sent anyway.
  bool lazy_deactivation = true;
};

// The hub's half of the method.
struct PublishedOptions {
  vision::TrainingConfig recipe{.augmentation = vision::Augmentation::kPlain};
  size_t capacity = 256;
  double epochs = 4;  // Over the buffer, at the end of each phase.
  int min_steps = 100;
};

// Throws std::invalid_argument unless each phase has a frame.
run::CustomMethod MakePublishedMethod(const PhaseOptions& phases, const PublishedOptions& training,
                                      uint64_t seed);

// The camera's half alone. It calls `on_phase_end` as it decides about a phase's last frame.
std::unique_ptr<pipeline::Scheduler> MakePhasedScheduler(PhaseOptions options,
                                                         std::function<void(Phase)> on_phase_end);

// The buffer after a training phase. If the fresh examples do not all fit, a random half of the old
// ones is dropped. So are fresh ones that score under `floor`, and the rest fill the buffer from
// the lowest score upward.
std::vector<vision::Example> Refill(std::vector<vision::Example> old,
                                    std::vector<vision::Example> fresh, size_t capacity,
                                    float floor, Random& random);

}  // namespace eyelid::lab
