#pragma once

#include <filesystem>
#include <memory>

#include "teacher/download.h"
#include "teacher/teacher.h"

namespace eyelid {

inline constexpr std::string_view kDefaultTeacher = "facebook/detr-resnet-50";

struct TeacherOptions {
  // The default's name, a model folder, a recorded *.json, or "demo".
  std::string name{kDefaultTeacher};
  std::filesystem::path root;  // What the sources of queries are relative to.
  double fps = 5;              // Sets how near a recorded frame must be to stand for another.
  float lowest_score = 0.1F;   // A model's weaker boxes are noise, and are left out.
  DownloadProgress on_download;
};

// Downloads the default teacher if it is not in the cache. Throws, saying what to fix.
std::unique_ptr<Teacher> LoadTeacher(const TeacherOptions& options);

}  // namespace eyelid
