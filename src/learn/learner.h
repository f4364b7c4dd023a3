#pragma once

#include <optional>

#include "learn/buffer.h"
#include "learn/float_gate.h"

namespace eyelid {

// Trains one camera's gate from the teacher's answers, and decides when.
class Learner {
 public:
  explicit Learner(uint64_t seed);

  // `missed` says that an audit found a subject in this frame, which the gate had skipped.
  void Add(Example example, bool missed = false);
  [[nodiscard]] bool WantsToTrain() const;
  GateWeights Train();

  [[nodiscard]] int gates_trained() const { return gates_trained_; }
  [[nodiscard]] const FloatGate& float_gate() const { return gate_; }

 private:
  Random random_;
  FloatGate gate_;
  Buffer buffer_;
  int gates_trained_ = 0;
  bool missed_ = false;
};

}  // namespace eyelid
