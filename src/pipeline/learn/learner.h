#pragma once

#include <memory>
#include <optional>

#include "pipeline/events/observation.h"
#include "pipeline/learn/learner_state.h"

namespace eyelid::pipeline {

struct LearnerOptions {
  vision::Medium medium = vision::Medium::kVideo;
  double recall = 0.98;
  uint64_t seed = 0;
};

// A frame that the teacher has seen, with what the gate saw of it.
struct Sample {
  const Observation& observation;
  std::shared_ptr<const vision::View> view;
  std::vector<std::shared_ptr<const vision::View>> quarters;
};

// What a learner has done since it was made.
struct LearnerStats {
  int64_t responses_restored = 0;  // The number of responses learned from before it was made.
  int gates_trained = 0;
  int gates_refused = 0;    // The gates that were worse than the one in use.
  int gates_distilled = 0;  // The distilled gates that were put to use.
  int64_t examples_kept = 0;
  int64_t training_steps = 0;
  double training_s = 0;
};

// Trains one camera's gates on the teacher's responses, and decides when to train.
class Learner {
 public:
  virtual ~Learner() = default;

  // Each of these returns a gate for the camera if there is a new one, or a new way to use it.
  virtual std::optional<Gate> Learn(const Sample& sample) = 0;
  // A scan calls this after each frame, for a learner with a schedule of its own.
  virtual std::optional<Gate> TrainIfDue() { return std::nullopt; }
  // Retrains at once on any miss, in preparation for a second pass.
  virtual std::optional<Gate> RetrainOnMisses() { return std::nullopt; }

  [[nodiscard]] virtual std::optional<Gate> gate() const = 0;
  [[nodiscard]] virtual LearnerStats stats() const = 0;
  // Returns nothing if this kind of learner has no state to store.
  [[nodiscard]] virtual std::optional<LearnerState> SaveState() const { return std::nullopt; }
};

// Throws std::invalid_argument if the state is damaged.
std::unique_ptr<Learner> MakeLearner(const LearnerOptions& options, LearnerState state = {});

}  // namespace eyelid::pipeline
