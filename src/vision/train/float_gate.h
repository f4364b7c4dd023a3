#pragma once

#include <memory>

#include "vision/train/batch.h"
#include "vision/train/quantise.h"

namespace eyelid::vision {

// A gate while it is trained, in floating point.
class FloatGate {
 public:
  // Starts from random weights.
  FloatGate(const TrainingConfig& config, Random& random);
  ~FloatGate();

  // Runs one cycle of the learning rate, and returns the result, ready to quantise. With a mentor,
  // which must be a large gate, it also learns to imitate that gate's features around each subject
  // (Wang et al. 2019).
  FloatWeights Train(std::span<const Example> examples, int steps, Random& random,
                     const FloatGate* mentor = nullptr);

  // The present weights. Their peaks are zero, since only Train measures those.
  [[nodiscard]] FloatWeights Weights() const;

  // All that the gate's scores depend on, from which training can go on. The data folder stores it.
  [[nodiscard]] std::vector<float> State() const;
  // Throws std::invalid_argument if it is not the state of a gate of this size.
  void Restore(std::span<const float> state);

 private:
  struct Model;
  TrainingConfig config_;
  std::unique_ptr<Model> model_;
};

}  // namespace eyelid::vision
