#pragma once

#include <span>
#include <vector>

#include "base/random.h"

namespace eyelid::vision {

// Numbers that are trained, with the gradient of the loss for each.
struct Parameter {
  Parameter(size_t count, float value) : values(count, value), gradient(count) {}
  // The weights of `outputs` filters, drawn evenly from a range that narrows as `inputs` grows.
  static Parameter RandomFilters(size_t outputs, size_t inputs, Random& random);

  std::vector<float> values;
  std::vector<float> gradient;
};

// Adam with decoupled weight decay (Loshchilov and Hutter 2019), with its usual constants.
class AdamW {
 public:
  // The parameters must outlive the optimiser.
  explicit AdamW(std::span<Parameter* const> parameters);

  // Moves each parameter against its gradient.
  void Step(double learning_rate);

 private:
  struct Moments {
    Parameter* parameter = nullptr;
    std::vector<float> mean;
    std::vector<float> mean_square;
  };

  std::vector<Moments> moments_;
  int steps_ = 0;
};

}  // namespace eyelid::vision
