#pragma once

#include <filesystem>
#include <memory>

#include "vision/detect/model_hub.h"
#include "vision/detect/recorded_teacher.h"

namespace eyelid::vision {

inline constexpr std::string_view kDeepStackPrefix = "deepstack:";

struct TeacherOptions {
  std::string name{kDefaultTeacher};  // These two are as --teacher and --labels take them.
  std::string labels;
  Time timeout = 60s;      // For a server.
  int threads = 0;         // As LoadOnnx takes it.
  float min_score = 0.1F;  // A model's weaker boxes are noise, and are left out.
  ReplayOptions replay;
  DownloadProgress on_download;
};

// Whether that --teacher names a server.
inline bool IsServer(std::string_view name) {
  return name.starts_with(kDeepStackPrefix) || name.starts_with("inference:");
}

// Downloads the model if need be. Throws, saying what to fix.
std::unique_ptr<Teacher> LoadTeacher(const TeacherOptions& options);

}  // namespace eyelid::vision
