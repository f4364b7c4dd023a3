#pragma once

#include <functional>

#include "base/random.h"
#include "run/scan/scan_options.h"
#include "vision/train/example.h"
#include "vision/train/training_config.h"

// The self-training sensor as its paper describes it. It alternates between phases, trains at the
// end of each, and trusts every gate that it makes.

namespace eyelid::lab {

// A training phase sends every frame. An execution phase sends those that the gate passes.
enum class Phase : uint8_t { kTraining, kExecution };

// The camera's half of the method.
struct PhaseOptions {
  struct Step {
    Phase phase = Phase::kTraining;
    int64_t frames = 0;
  };

  // The plan repeats for as long as there are frames. At five frames a second, the default is ten
  // seconds of training and then five minutes of execution.
  std::vector<Step> plan = {{Phase::kTraining, 50}, {Phase::kExecution, 1500}};
  int64_t frames_at_minimum_rate = 32;  // One rejected frame in this many is sent anyway.
  bool lazy_deactivation = true;
};

// The hub's half of the method.
struct PublishedOptions {
  vision::TrainingConfig config{.augmentation = vision::Augmentation::kPlain};
  size_t capacity = 256;
  double epochs = 4;  // The passes over the buffer at the end of each phase.
  int min_steps = 100;
};

// Throws std::invalid_argument unless each phase has a frame.
run::CustomMethod MakePublishedMethod(const PhaseOptions& phases, const PublishedOptions& training,
                                      uint64_t seed);

// Makes only the camera's half. It calls `on_phase_end` as it decides about a phase's last frame.
std::unique_ptr<pipeline::Scheduler> MakePhasedScheduler(PhaseOptions options,
                                                         std::function<void(Phase)> on_phase_end);

// Returns the buffer's contents after a training phase. If the fresh examples do not all fit, a
// random half of the old ones is dropped, as are fresh ones that score under `floor`. The other
// fresh ones then fill the buffer from the lowest score upwards.
std::vector<vision::Example> Refill(std::vector<vision::Example> old,
                                    std::vector<vision::Example> fresh, size_t capacity,
                                    float floor, Random& random);

}  // namespace eyelid::lab
