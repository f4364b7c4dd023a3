#pragma once

#include <optional>

#include "vision/train/backbone.h"

namespace eyelid::vision {

// The 1x1 convolutions on top of a gate's backbone, and the loss that they are trained with.
struct Heads {
  // Starts from random weights, for features with this many channels.
  Heads(int channels, Random& random);

  // Sets the gradient of the loss for each of the heads' parameters, and in `feature_gradient` for
  // the features. With a mentor's features, the loss includes how far ours are from them.
  void Backward(const BatchMap& features, std::span<const Targets> targets, Loss loss,
                const BatchMap* mentor_features, BatchMap& feature_gradient);

  // Weights are [output][input].
  Parameter objectness;
  Parameter objectness_bias;
  // These two serve only in training.
  Parameter boxes;
  Parameter adapter;  // It maps our channels to a mentor's.
};

}  // namespace eyelid::vision
