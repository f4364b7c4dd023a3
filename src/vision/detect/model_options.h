#pragma once

#include "vision/detect/class_names.h"

namespace eyelid::vision {

// The options for any teacher that runs a model.
struct ModelOptions {
  float min_score = 0.1F;  // Weaker boxes are noise, and are left out.
  ClassNames names;        // Unless they are empty, these names replace the model's own.
  int threads = 0;         // As LoadOnnx takes it.
};

}  // namespace eyelid::vision
