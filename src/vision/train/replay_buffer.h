#pragma once

#include <vector>

#include "base/random.h"
#include "vision/gate/network.h"
#include "vision/train/example.h"

namespace eyelid::vision {

// The bounded set of examples that a camera's gate is trained and validated on.
class ReplayBuffer {
 public:
  explicit ReplayBuffer(size_t capacity, std::vector<Example> examples = {})
      : capacity_(capacity), examples_(std::move(examples)) {}

  // When the buffer is full, this replaces the example about which the gate is most certain. That
  // is the published rule for the end of an execution phase.
  void Add(Example example);
  // Holds back the negatives that may be the teacher's misses. Call it after adding a frame of
  // video.
  void HoldBackUncertainNegatives();

  // Stops training on the examples that have hard negatives in these places, since they may be what
  // has blinded the gate.
  void WithdrawNegatives(const CellMask& places);

  // Lets a held-out group be trained on.
  void Release(int group);
  // Updates each example's logits with a new gate's scores.
  void Rescore(Network& gate);
  void MarkTrained();

  [[nodiscard]] const std::vector<Example>& examples() const { return examples_; }
  // Returns an example with an identical thumbnail, or null.
  [[nodiscard]] const Example* FindDuplicate(const View& view) const;
  // The number of training examples that the gate gets wrong and has not yet been trained on.
  [[nodiscard]] int disagreements() const;

 private:
  void MarkNearVisit();
  void Corroborate(ChangeLevel change_level);
  void LimitHeldOut(bool occupied);

  size_t capacity_;
  std::vector<Example> examples_;  // The oldest example is first.
};

}  // namespace eyelid::vision
