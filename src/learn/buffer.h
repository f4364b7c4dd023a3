#pragma once

#include <vector>

#include "gate/network.h"
#include "learn/example.h"

namespace eyelid {

// The bounded set of examples that a camera's gate is trained on.
class Buffer {
 public:
  // 24 MB of thumbnails.
  static constexpr size_t kCapacity = 256;

  // When it is full, this replaces the example about which the gate is most certain.
  void Add(Example example);
  // Finds how certain a new gate is about each example.
  void Rescore(Network& gate);

  [[nodiscard]] const std::vector<Example>& examples() const { return examples_; }
  // Those added since the last scoring that the gate got wrong.
  [[nodiscard]] int disagreements() const;

 private:
  void MarkDoubtful(Example& added);
  void Corroborate(Disturbance disturbance);

  std::vector<Example> examples_;  // Oldest first.
};

}  // namespace eyelid
