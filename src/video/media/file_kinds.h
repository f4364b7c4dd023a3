#pragma once

// Classifies files by their extensions.

#include <filesystem>

namespace eyelid::video {

bool IsNamedLikeAPicture(const std::filesystem::path& path);
bool IsNamedLikeAVideo(const std::filesystem::path& path);
// A sidecar holds footage, but is only another file's preview, raw version or unfinished copy.
bool IsNamedLikeASidecar(const std::filesystem::path& path);

}  // namespace eyelid::video
