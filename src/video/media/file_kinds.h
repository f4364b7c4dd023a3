#pragma once

// What a file's name says of it.

#include <filesystem>

namespace eyelid::video {

bool IsNamedLikeAPicture(const std::filesystem::path& path);
bool IsNamedLikeAVideo(const std::filesystem::path& path);
// Footage by its content, but only another file's preview, raw twin or unfinished copy.
bool IsNamedLikeASidecar(const std::filesystem::path& path);

}  // namespace eyelid::video
