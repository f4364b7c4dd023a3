#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "gate/convolution.h"
#include "learn/example.h"

namespace eyelid {

// Pictures for one step of training.
struct Batch {
  std::vector<Activations> inputs;
  std::vector<Targets> targets;
};

// Draws from the examples, pastes subjects in and varies the light.
Batch DrawBatch(std::span<const Example> examples, Random& random);

}  // namespace eyelid
