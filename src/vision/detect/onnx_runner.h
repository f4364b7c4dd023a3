#pragma once

#include <filesystem>
#include <memory>
#include <variant>

#include "vision/detect/tensor.h"

namespace eyelid::vision {

struct LocalModel {
  std::unique_ptr<ModelRunner> runner;
  bool on_gpu = false;
};

// A model that is not in a file of its own.
struct OnnxBytes {
  std::string model;
  std::filesystem::path weights_folder;  // Where the files of its external weights are.
};

// Runs a model through ONNX Runtime, on a GPU if that has CUDA and can use it. Otherwise a call
// runs on its own thread, and on `threads` - 1 more that all calls share. Zero means one thread for
// each core. Throws std::runtime_error.
LocalModel LoadOnnx(const std::variant<std::filesystem::path, OnnxBytes>& model, int threads);

}  // namespace eyelid::vision
