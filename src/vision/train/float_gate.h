#pragma once

#include <memory>

#include "vision/train/batch.h"
#include "vision/train/quantise.h"

namespace eyelid::vision {

// The gate as LibTorch trains it.
class FloatGate {
 public:
  // Starts from random weights.
  FloatGate(const TrainingConfig& recipe, Random& random);
  ~FloatGate();

  // Runs one cycle of the learning rate, and returns the result, ready to quantise. With a mentor,
  // it also learns to imitate that gate's features around each subject (Wang et al. 2019).
  FloatWeights Train(std::span<const Example> examples, int steps, Random& random,
                     const FloatGate* mentor = nullptr);

  // What Network::Score approximates.
  [[nodiscard]] CellScores Score(const Activations& input) const;
  // The same with every weight and activation rounded to fp16.
  [[nodiscard]] CellScores ScoreInFp16(const Activations& input) const;

  // All that Score depends on, from which training can go on.
  [[nodiscard]] std::vector<float> State() const;
  // Throws std::invalid_argument if it is not the state of such a gate.
  void Restore(std::span<const float> state);

 private:
  struct Parameters;
  TrainingConfig recipe_;
  std::unique_ptr<Parameters> parameters_;
};

}  // namespace eyelid::vision
