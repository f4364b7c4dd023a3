#pragma once

#include "learn/buffer.h"
#include "learn/float_gate.h"
#include "learn/learner.h"

namespace eyelid {

// The published method: it trains at the end of each phase, and trusts every gate that it makes.
class PhasedLearner : public Learner {
 public:
  PhasedLearner(const PublishedOptions& options, uint64_t seed);

  std::optional<Gate> Learn(const Lesson& lesson) override;
  std::optional<Gate> EndPhase(Phase phase) override;
  [[nodiscard]] std::optional<Gate> gate() const override;
  [[nodiscard]] LearnerRecord record() const override { return record_; }

 private:
  PublishedOptions options_;
  Random random_;
  FloatGate trainee_;
  Buffer buffer_;
  std::vector<Example> fresh_;  // From the present phase.
  std::optional<Network> network_;
  LearnerRecord record_;
};

}  // namespace eyelid
