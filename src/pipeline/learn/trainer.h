#pragma once

#include <functional>

#include "pipeline/learn/learner.h"
#include "vision/train/float_gate.h"
#include "vision/train/replay_buffer.h"
#include "vision/train/validation.h"

namespace eyelid::pipeline {

// The gate in use, the examples behind it, and the training of its successors.
class Trainer {
 public:
  // Says whether a candidate should take the place of the best so far. `in_use` is whether that one
  // is the gate in use, and not another candidate.
  using Comparator = std::function<bool(const vision::Validation& candidate,
                                        const vision::Validation& best, bool in_use)>;

  // Takes the gates and examples out of the memory. Throws std::invalid_argument if it is damaged.
  Trainer(const LearnerOptions& options, size_t capacity, LearnerState& memory);

  // One that is in the buffer already, as when footage is scanned again, keeps the role that it
  // has.
  void Add(vision::Example example);
  // Trains candidates, and puts the best of them to use if the judge accepts it. With
  // `mentor_steps`, one of them is distilled from a large gate that is first trained for so long.
  // Returns whether it did.
  bool Train(int steps, const Comparator& judge, int mentor_steps = 0);
  // Takes in changes to the held-out examples.
  void Revalidate();

  [[nodiscard]] vision::ReplayBuffer& buffer() { return buffer_; }
  [[nodiscard]] const std::optional<vision::Network>& network() const { return network_; }
  [[nodiscard]] const vision::Validation& validation() const { return validation_; }
  [[nodiscard]] LearnerStats stats() const;
  [[nodiscard]] LearnerState SaveState() const;

 private:
  vision::Medium medium_;
  vision::TrainingConfig recipe_;
  Random random_;
  vision::FloatGate trainee_;
  vision::ReplayBuffer buffer_;
  std::optional<vision::Network> network_;
  vision::Validation validation_;
  LearnerStats record_;
};

}  // namespace eyelid::pipeline
