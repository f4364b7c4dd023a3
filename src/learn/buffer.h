#pragma once

#include <vector>

#include "core/random.h"
#include "gate/network.h"
#include "learn/example.h"

namespace eyelid {

// The bounded set of examples that a camera's gate is trained and judged on.
class Buffer {
 public:
  explicit Buffer(size_t capacity, std::vector<Example> examples = {})
      : capacity_(capacity), examples_(std::move(examples)) {}

  // When it is full, this replaces the example about which the gate is most certain: the published
  // rule for the end of an execution phase.
  void Add(Example example);
  // The published rule for the end of a training phase. If the new examples do not all fit, a
  // random half of the old goes. Of the new, those that score under `floor` go too, and the rest
  // fill it up from the lowest score.
  void Refill(std::vector<Example> fresh, float floor, Random& random);
  // Holds back the lessons that may be the teacher's oversights. Call it after adding a frame of
  // video.
  void QuestionTheTeacher();

  // Stops training on the examples that teach the gate to stay quiet about something in these
  // places. They may be what has blinded it.
  void WithdrawLessons(const Cells& places);

  // Lets a held-out group be trained on.
  void Release(int group);
  // Finds how certain a new gate is about each example.
  void Rescore(Network& gate);
  void MarkTrained();

  [[nodiscard]] const std::vector<Example>& examples() const { return examples_; }
  // One with the very same thumbnail, or null.
  [[nodiscard]] const Example* Twin(const View& view) const;
  // Those not yet trained on that the gate gets wrong.
  [[nodiscard]] int disagreements() const;

 private:
  void MarkDoubtful();
  void Corroborate(Disturbance disturbance);
  void LimitHeldOut(bool occupied);

  size_t capacity_;
  std::vector<Example> examples_;  // Oldest first.
};

}  // namespace eyelid
