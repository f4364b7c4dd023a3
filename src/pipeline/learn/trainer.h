#pragma once

#include <functional>

#include "pipeline/learn/learner.h"
#include "vision/train/float_gate.h"
#include "vision/train/replay_buffer.h"
#include "vision/train/validation.h"

namespace eyelid::pipeline {

// Holds the gate in use and its examples, and trains candidates to replace it.
class Trainer {
 public:
  // Says whether a candidate should take the place of the best so far. `in_use` is whether that one
  // is the gate in use, and not another candidate.
  using Comparator = std::function<bool(const vision::Validation& candidate,
                                        const vision::Validation& best, bool in_use)>;

  // Moves the gates and examples out of `state`. Throws std::invalid_argument if it is damaged.
  Trainer(const LearnerOptions& options, size_t capacity, LearnerState& state);

  // An example that is in the buffer already, as when footage is scanned again, stays on its side
  // of the split between training and validation.
  void Add(vision::Example example);
  // Trains candidates, and puts the best of them to use if `prefer` accepts it. Returns whether it
  // did. With `large_gate_steps`, one candidate is distilled from a large gate that is first
  // trained for that many steps.
  bool Train(int steps, const Comparator& prefer, int large_gate_steps = 0);
  // Updates the validation after the held-out examples have changed.
  void Revalidate();

  [[nodiscard]] vision::ReplayBuffer& buffer() { return buffer_; }
  [[nodiscard]] const std::optional<vision::Network>& network() const { return network_; }
  [[nodiscard]] const vision::Validation& validation() const { return validation_; }
  [[nodiscard]] LearnerStats stats() const;
  [[nodiscard]] LearnerState SaveState() const;

 private:
  vision::Medium medium_;
  vision::TrainingConfig config_;
  Random random_;
  vision::FloatGate float_gate_;
  vision::ReplayBuffer buffer_;
  std::optional<vision::Network> network_;
  vision::Validation validation_;
  LearnerStats stats_;
};

}  // namespace eyelid::pipeline
