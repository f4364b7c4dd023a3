#include "vision/detect/download.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <thread>

#include "base/environment.h"
#include "base/files.h"
#include "base/time.h"
#include "vision/detect/sha256.h"

namespace eyelid::vision {
namespace {

constexpr long kConnectTimeoutS = 20;
// A transfer that brings nothing for this long has stalled.
constexpr long kStallS = 120;
constexpr std::array<long, 3> kAbsentStatuses = {401, 403, 404};
// The pauses between attempts are short, so that a machine with no network soon reports that.
constexpr std::array<Time, 2> kDownloadPauses = {250ms, 2s};

// A network or server error, which may not recur on another attempt.
struct BrokenDownload : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Transfer {
  const RemoteFile* remote;
  const DownloadProgress* progress;
  std::ofstream file;
  Sha256 digest;
  uintmax_t bytes = 0;

  [[nodiscard]] bool Overran() const { return !remote->sha256.empty() && bytes > remote->bytes; }
};

size_t OnData(char* data, size_t /*one*/, size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  transfer.bytes += size;
  if (transfer.Overran()) return 0;
  transfer.digest.Add({data, size});
  return transfer.file.write(data, static_cast<std::streamsize>(size)) ? size : 0;
}

int OnProgress(void* context, curl_off_t total, curl_off_t /*now*/, curl_off_t /*to_send*/,
               curl_off_t /*sent*/) {
  const Transfer& transfer = *static_cast<Transfer*>(context);
  const DownloadProgress& progress = *transfer.progress;
  return !progress || progress(transfer.bytes, std::max<uintmax_t>(transfer.remote->bytes, total))
             ? 0
             : 1;
}

void DownloadOnce(const RemoteFile& remote, const std::filesystem::path& destination,
                  const DownloadProgress& progress) {
  AtomicFile pending(destination);
  Transfer transfer{.remote = &remote,
                    .progress = &progress,
                    .file = std::ofstream(pending.path(), std::ios::binary)};

  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(),
                                                                   curl_easy_cleanup);
  CURL* curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, remote.url.c_str());
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectTimeoutS);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kStallS);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, OnData);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, OnProgress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  if (!remote.token.empty()) {  // libcurl does not send the token to another host on a redirect.
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, remote.token.c_str());
  }
  TrustSystemCertificates(curl);
  const CURLcode status = curl_easy_perform(curl);

  transfer.file.close();
  if (!transfer.file) {
    throw std::runtime_error(
        fmt::format("cannot write to {}: is the disk full?", destination.parent_path().string()));
  }
  if (status == CURLE_HTTP_RETURNED_ERROR) {
    long code = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
    const std::string message = fmt::format("the server answered with status {}", code);
    if (std::ranges::count(kAbsentStatuses, code) > 0) throw NotOnServer(message);
    throw BrokenDownload(message);
  }
  if (status == CURLE_ABORTED_BY_CALLBACK) throw std::runtime_error("it was stopped");
  if (status != CURLE_OK && !transfer.Overran()) {
    throw BrokenDownload(curl_easy_strerror(status));
  }
  if (status != CURLE_OK || (!remote.sha256.empty() && transfer.digest.Finish() != remote.sha256)) {
    throw BrokenDownload("what came is not the expected file: its SHA-256 differs");
  }
  pending.Commit();
}

}  // namespace

// libcurl, unlike the curl program, reads none of these variables by itself.
void TrustSystemCertificates(CURL* curl) {
  const std::string bundle = Environment("CURL_CA_BUNDLE", Environment("SSL_CERT_FILE"));
  if (!bundle.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, bundle.c_str());
  curl_easy_setopt(curl, CURLOPT_CAPATH, Environment("SSL_CERT_DIR", "/etc/ssl/certs").c_str());
}

void Download(const RemoteFile& remote, const std::filesystem::path& destination,
              const DownloadProgress& progress) {
  for (const Time pause : kDownloadPauses) {
    try {
      DownloadOnce(remote, destination, progress);
      return;
    } catch (const BrokenDownload&) {
      std::this_thread::sleep_for(pause);
    }
  }
  DownloadOnce(remote, destination, progress);
}

}  // namespace eyelid::vision
