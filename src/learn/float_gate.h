#pragma once

#include <functional>
#include <memory>

#include "learn/batch.h"
#include "learn/quantise.h"

namespace eyelid {

// The gate as LibTorch trains it.
class FloatGate {
 public:
  // Starts from random weights.
  explicit FloatGate(Random& random);
  ~FloatGate();

  // Runs one cycle of the learning rate, and returns the result, ready to quantise. `draw` is
  // called on another thread, one call at a time.
  FloatWeights Train(int steps, const std::function<Batch()>& draw);

  // What Network::Score approximates.
  [[nodiscard]] CellScores Score(const Activations& input) const;

 private:
  struct Parameters;
  std::unique_ptr<Parameters> parameters_;
};

}  // namespace eyelid
