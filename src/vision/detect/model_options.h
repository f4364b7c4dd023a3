#pragma once

#include "vision/detect/class_names.h"

namespace eyelid::vision {

// For any teacher that runs a model.
struct ModelOptions {
  float lowest_score = 0.1F;  // Weaker boxes are noise, and are left out.
  ClassNames names;           // In place of the model's own, unless empty.
  int threads = 0;            // For each call. Zero for all the cores.
};

}  // namespace eyelid::vision
