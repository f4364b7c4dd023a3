#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>

namespace eyelid::vision {

// Returns whether to go on.
using DownloadProgress = std::function<bool(uintmax_t bytes, uintmax_t total_bytes)>;

struct RemoteFile {
  std::string url;
  std::string sha256;  // In lower-case hexadecimal. Empty if it and the size are not known.
  uintmax_t bytes = 0;
  std::string token;
};

// The server has no such file, or will not show it.
struct NotOnServer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The file appears only once it is whole and its hash is right. A broken download is tried twice
// more. Throws std::runtime_error with the cause, which never holds the URL: that may have a
// password in it.
void Download(const RemoteFile& remote, const std::filesystem::path& destination,
              const DownloadProgress& progress);

// Takes a CURL handle.
void TrustSystemCertificates(void* curl);

}  // namespace eyelid::vision
