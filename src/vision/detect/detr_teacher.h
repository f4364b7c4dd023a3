#pragma once

#include <filesystem>
#include <memory>

#include "vision/detect/model_options.h"
#include "vision/detect/teacher.h"

namespace eyelid::vision {

// From a folder with config.json and model.safetensors. Throws std::runtime_error.
std::unique_ptr<Teacher> LoadDetr(const std::filesystem::path& folder, std::string name,
                                  const ModelOptions& options);

}  // namespace eyelid::vision
