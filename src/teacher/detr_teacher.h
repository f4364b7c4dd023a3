#pragma once

#include <filesystem>
#include <memory>

#include "teacher/model_options.h"
#include "teacher/teacher.h"

namespace eyelid {

// From a folder with config.json and model.safetensors. Throws std::runtime_error.
std::unique_ptr<Teacher> LoadDetr(const std::filesystem::path& folder, std::string name,
                                  const ModelOptions& options);

}  // namespace eyelid
