#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>

namespace eyelid::vision {

// Reports progress, and returns whether the download should continue.
using DownloadProgress = std::function<bool(uintmax_t bytes, uintmax_t total_bytes)>;

struct RemoteFile {
  std::string url;
  std::string sha256;  // Lower-case hexadecimal, or empty if the hash and the size are not known.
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

// Makes a CURL handle trust the system's certificates, or those that the environment names.
void TrustSystemCertificates(void* curl);

}  // namespace eyelid::vision
