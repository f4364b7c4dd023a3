#pragma once

#include <vector>

#include "base/random.h"
#include "vision/gate/network.h"
#include "vision/train/example.h"

namespace eyelid::vision {

// The bounded set of examples that a camera's gate is trained and judged on.
class ReplayBuffer {
 public:
  explicit ReplayBuffer(size_t capacity, std::vector<Example> examples = {})
      : capacity_(capacity), examples_(std::move(examples)) {}

  // When it is full, this replaces the example about which the gate is most certain: the published
  // rule for the end of an execution phase.
  void Add(Example example);
  // Holds back the lessons that may be the teacher's oversights. Call it after adding a frame of
  // video.
  void HoldBackUncertainNegatives();

  // Stops training on the examples that teach the gate to stay quiet about something in these
  // places. They may be what has blinded it.
  void WithdrawNegatives(const CellMask& places);

  // Lets a held-out group be trained on.
  void Release(int group);
  // Finds how certain a new gate is about each example.
  void Rescore(Network& gate);
  void MarkTrained();

  [[nodiscard]] const std::vector<Example>& examples() const { return examples_; }
  // One with the very same thumbnail, or null.
  [[nodiscard]] const Example* FindDuplicate(const View& view) const;
  // Those not yet trained on that the gate gets wrong.
  [[nodiscard]] int disagreements() const;

 private:
  void MarkDoubtful();
  void Corroborate(ChangeLevel disturbance);
  void LimitHeldOut(bool occupied);

  size_t capacity_;
  std::vector<Example> examples_;  // Oldest first.
};

}  // namespace eyelid::vision
