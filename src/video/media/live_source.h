#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/url.h"

namespace eyelid::video {

// Where a live camera's video comes from.
struct LiveSource {
  std::optional<Url> url;
  std::filesystem::path path;  // The path of a device or a file, if there is no URL.

  [[nodiscard]] bool IsDevice() const;
  [[nodiscard]] bool IsFile() const { return !url && !IsDevice(); }
  // Returns the source for display, with no password.
  [[nodiscard]] std::string Redacted() const { return url ? url->Redacted() : path.string(); }
  // Returns the default name, for a camera that the user has not named.
  [[nodiscard]] std::string Name() const { return url ? url->host : path.stem().string(); }
};

// `password` is used if the URL names a user but no password. Throws std::invalid_argument.
LiveSource ParseLiveSource(const std::string& text, const std::string& password);

}  // namespace eyelid::video
