#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "vision/detect/teacher.h"

namespace eyelid::vision {

struct ReplayOptions {
  std::filesystem::path root;  // What the sources of queries are relative to.
  Time tolerance = 100ms;  // A video frame takes the answer of the nearest recorded one within it.
  // All that may be asked about, so that one recorded file is never taken for two.
  std::vector<std::string_view> sources;
};

// Replays a file of results. Throws std::runtime_error.
std::unique_ptr<Teacher> LoadRecordedTeacher(const std::filesystem::path& path,
                                             const ReplayOptions& options);

}  // namespace eyelid::vision
