#include "video/media/live_source.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace eyelid::video {
namespace {

constexpr std::array<std::string_view, 4> kSchemes = {"rtsp", "rtsps", "http", "https"};
// FFmpeg truncates longer credentials, and the camera would only say that the password is wrong.
constexpr size_t kMaxRtspCredentialsLength = 128;

}  // namespace

bool LiveSource::IsDevice() const {
  std::error_code absent;
  // The name is checked too, since an unplugged device has no file but may come back.
  return path.string().starts_with("/dev/v") || std::filesystem::is_character_file(path, absent);
}

LiveSource ParseLiveSource(const std::string& text, const std::string& password) {
  if (!IsUrl(text)) {
    const LiveSource source{.path = text};
    if (source.IsDevice() || std::filesystem::is_regular_file(source.path)) return source;
    throw std::invalid_argument(fmt::format(
        "\"{}\" is not a video file, a device or a URL such as rtsp://host/path", text));
  }
  Url url = ParseUrl(text, "a source");
  if (std::ranges::find(kSchemes, url.scheme) == kSchemes.end()) {
    throw std::invalid_argument(
        fmt::format("a source's URL must begin with one of: {}", fmt::join(kSchemes, ", ")));
  }
  if (!url.user.empty() && url.password.empty()) url.password = password;
  if (url.scheme.starts_with("rtsp") &&
      url.EncodedCredentials().size() > kMaxRtspCredentialsLength) {
    throw std::invalid_argument(
        fmt::format("the user and password for {} are too long: together they may have 126 letters "
                    "or digits, and any other byte counts as three",
                    url.Redacted()));
  }
  return {.url = std::move(url)};
}

}  // namespace eyelid::video
