#pragma once

#include <functional>

#include "learn/buffer.h"
#include "learn/exam.h"
#include "learn/float_gate.h"
#include "learn/learner.h"

namespace eyelid {

// The gate in use, the examples behind it, and the training of its successors.
class Apprentice {
 public:
  // Says whether a candidate should take the place of the best so far. `in_use` is whether that one
  // is the gate in use, and not another candidate.
  using Judge = std::function<bool(const Exam& candidate, const Exam& best, bool in_use)>;

  // Takes the gates and examples out of the memory. Throws std::invalid_argument if it is damaged.
  Apprentice(const LearnerOptions& options, size_t capacity, Memory& memory);

  // One that is in the buffer already, as when footage is scanned again, keeps the role that it
  // has.
  void Add(Example example);
  // Trains candidates, and puts the best of them to use if the judge accepts it. With
  // `mentor_steps`, one of them is distilled from a large gate that is first trained for so long.
  // Returns whether it did.
  bool Train(int steps, const Judge& judge, int mentor_steps = 0);
  // Takes in changes to the held-out examples.
  void Reexamine();

  [[nodiscard]] Buffer& buffer() { return buffer_; }
  [[nodiscard]] const std::optional<Network>& network() const { return network_; }
  [[nodiscard]] const Exam& exam() const { return exam_; }
  [[nodiscard]] LearnerRecord record() const;
  [[nodiscard]] Memory Remember() const;

 private:
  Medium medium_;
  Recipe recipe_;
  Random random_;
  FloatGate trainee_;
  Buffer buffer_;
  std::optional<Network> network_;
  Exam exam_;
  LearnerRecord record_;
};

}  // namespace eyelid
