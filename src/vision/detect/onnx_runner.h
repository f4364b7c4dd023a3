#pragma once

#include <filesystem>
#include <memory>

#include "vision/detect/tensor.h"

namespace eyelid::vision {

struct LocalModel {
  std::unique_ptr<ModelRunner> runner;
  bool on_gpu = false;
};

// Through ONNX Runtime: on a GPU if that has CUDA and can use it, and otherwise on `threads`
// threads for each call. Throws std::runtime_error.
LocalModel LoadOnnx(const std::filesystem::path& file, int threads);

}  // namespace eyelid::vision
