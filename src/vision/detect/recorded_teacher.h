#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "vision/detect/teacher.h"

namespace eyelid::vision {

struct ReplayOptions {
  std::filesystem::path root;  // The folder that TeacherInput::source is relative to.
  // A video frame takes the detections of the nearest recorded frame within this time.
  Time tolerance = 100ms;
  // Every source that may be asked about, so that one recorded file is never matched to two.
  std::vector<std::string_view> sources;
};

// Replays a file of results. Throws std::runtime_error.
std::unique_ptr<Teacher> LoadRecordedTeacher(const std::filesystem::path& path,
                                             const ReplayOptions& options);

}  // namespace eyelid::vision
