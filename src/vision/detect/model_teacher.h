#pragma once

#include <filesystem>
#include <memory>

#include "vision/detect/model_options.h"
#include "vision/detect/teacher.h"
#include "vision/detect/tensor.h"

namespace eyelid::vision {

struct ModelSource {
  std::unique_ptr<ModelRunner> runner;
  std::string name;
  std::string identity;
  // Where its config.json and preprocessor_config.json may be, the likeliest first.
  std::vector<std::filesystem::path> folders;
};

// Runs the model once to learn its family. Throws std::runtime_error, saying what was expected.
std::unique_ptr<Teacher> MakeModelTeacher(ModelSource source, const ModelOptions& options);

}  // namespace eyelid::vision
