#pragma once

#include <filesystem>
#include <memory>

#include "teacher/model_options.h"
#include "teacher/teacher.h"
#include "teacher/tensor.h"

namespace eyelid {

struct ModelSource {
  std::unique_ptr<Runner> runner;
  std::string name;
  std::string identity;
  // Where its config.json and preprocessor_config.json may be, the likeliest first.
  std::vector<std::filesystem::path> folders;
};

// Runs the model once to learn its family. Throws std::runtime_error, saying what was expected.
std::unique_ptr<Teacher> TeachWith(ModelSource source, const ModelOptions& options);

}  // namespace eyelid
