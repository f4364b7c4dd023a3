#include "vision/train/parameter.h"

#include <cmath>

namespace eyelid::vision {
namespace {

// These are PyTorch's defaults.
constexpr float kMeanDecay = 0.9F;
constexpr float kMeanSquareDecay = 0.999F;
constexpr float kAdamEpsilon = 1e-8F;
constexpr double kWeightDecay = 1e-2;

}  // namespace

Parameter Parameter::RandomFilters(size_t outputs, size_t inputs, Random& random) {
  Parameter filters(outputs * inputs, 0);
  const float bound = 1 / std::sqrt(static_cast<float>(inputs));
  for (float& value : filters.values) value = random.Uniform(-bound, bound);
  return filters;
}

AdamW::AdamW(std::span<Parameter* const> parameters) {
  for (Parameter* parameter : parameters) {
    const std::vector<float> zeros(parameter->values.size());
    moments_.push_back({.parameter = parameter, .mean = zeros, .mean_square = zeros});
  }
}

void AdamW::Step(double learning_rate) {
  ++steps_;
  // The moments start at zero, so their first values are too small by these shares.
  const auto step = static_cast<float>(learning_rate / (1 - std::pow(kMeanDecay, steps_)));
  const auto root_share = static_cast<float>(std::sqrt(1 - std::pow(kMeanSquareDecay, steps_)));
  const auto decay = static_cast<float>(1 - learning_rate * kWeightDecay);
  for (auto& [parameter, mean, mean_square] : moments_) {
    for (size_t i = 0; i < mean.size(); ++i) {
      const float gradient = parameter->gradient[i];
      mean[i] += (1 - kMeanDecay) * (gradient - mean[i]);
      mean_square[i] += (1 - kMeanSquareDecay) * (gradient * gradient - mean_square[i]);
      parameter->values[i] =
          parameter->values[i] * decay -
          step * mean[i] / (std::sqrt(mean_square[i]) / root_share + kAdamEpsilon);
    }
  }
}

}  // namespace eyelid::vision
