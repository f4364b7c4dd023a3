#pragma once

#include <filesystem>
#include <memory>
#include <variant>

#include "vision/detect/tensor.h"

namespace eyelid::vision {

struct LocalModel {
  std::unique_ptr<ModelRunner> runner;
  bool on_gpu = false;

  [[nodiscard]] std::string Describe(const std::string& name) const {
    return name + (on_gpu ? " on the GPU" : "");
  }
};

// A model that is not in a file of its own.
struct OnnxBytes {
  std::string model;
  // The name by which the model refers to its external weights, and that file's content. The
  // runtime copies them, so the file may be overwritten while the model is in use.
  std::string weights_name;
  std::string weights;
};

// Runs a model through ONNX Runtime, on a GPU if that has CUDA and can use it. Otherwise a call
// runs on its own thread, and on `threads` - 1 more that all calls share. Zero means one thread for
// each core. Throws std::runtime_error.
LocalModel LoadOnnx(const std::variant<std::filesystem::path, OnnxBytes>& model, int threads);

}  // namespace eyelid::vision
