#pragma once

#include <filesystem>
#include <memory>

#include "teacher/teacher.h"

namespace eyelid {

// Replays a file of results. Sources are relative to `root`. A video frame takes the answer of the
// nearest recorded one within `tolerance`. Throws std::runtime_error.
std::unique_ptr<Teacher> LoadRecordedTeacher(const std::filesystem::path& path,
                                             std::filesystem::path root, Time tolerance);

}  // namespace eyelid
