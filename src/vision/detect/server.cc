#include "vision/detect/server.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>
#include <thread>

#include "vision/detect/download.h"

namespace eyelid::vision {
namespace {

// The pauses between attempts are long enough for a busy server's queue to drain, or for a load
// balancer to find another server.
constexpr std::array<Time, 3> kRetryPauses = {250ms, 1s, 4s};
// After this many unanswered calls in a row the server is taken to be down, and further calls fail
// at once until the cooldown has passed.
constexpr int kMaxUnansweredCalls = 3;
constexpr Time kCooldown = 15s;
constexpr Time kConnectTimeout = 10s;
// This is five times the size of a large YOLO's response as JSON.
constexpr size_t kMaxResponseBytes = 256 << 20;
constexpr long kOk = 200;
constexpr long kTooManyRequests = 429;
constexpr long kServerError = 500;

size_t Collect(char* data, size_t /*one*/, size_t size, void* context) {
  std::string& body = *static_cast<std::string*>(context);
  body.append(data, size);
  return body.size() <= kMaxResponseBytes ? size : 0;
}

long Milliseconds(Time time) { return std::chrono::ceil<std::chrono::milliseconds>(time).count(); }

}  // namespace

struct TeacherServer::Attempt {
  Response response;
  long status = 0;  // The HTTP status, or zero if none came.
  std::string problem;
  bool timed_out = false;
};

TeacherServer::TeacherServer(ServerOptions options) : options_(std::move(options)) {
  if (options_.url.scheme != "http" && options_.url.scheme != "https")
    throw std::runtime_error("its URL must begin with http:// or https://");
}

std::string TeacherServer::path() const {
  const std::string path =
      options_.url.path_and_query.substr(0, options_.url.path_and_query.find('?'));
  return path.substr(0, path.find_last_not_of('/') + 1);
}

std::string TeacherServer::Quoted(const std::string& text) const {
  // A server may repeat the request in any encoding, so no search would find every secret.
  const Url& url = options_.url;
  if (!options_.token.empty() || !url.user.empty() || !url.password.empty() ||
      url.path_and_query.find('?') != std::string::npos)
    return "see its log (its words are left out here, since they may repeat a password)";
  return fmt::format("{:?}", text.substr(0, 200));
}

TeacherServer::Attempt TeacherServer::Try(const Request& request) const {
  // Each thread keeps its connections.
  thread_local const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(),
                                                                                curl_easy_cleanup);
  CURL* curl = handle.get();
  curl_easy_reset(curl);
  Url url = options_.url;
  url.path_and_query = request.path + url.path_and_query.substr(std::min(
                                          url.path_and_query.size(), url.path_and_query.find('?')));
  curl_easy_setopt(curl, CURLOPT_URL, url.Encoded().c_str());

  // An empty Expect header stops libcurl waiting for "100 Continue", which costs a second with
  // servers that never send it.
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const std::string& header : request.headers)
    curl_slist_append(headers.get(), header.c_str());
  // A request has only one Authorization header. The URL's password takes it, since a proxy that
  // asks for one stands in front of the server.
  if (!options_.token.empty() && url.user.empty())
    curl_slist_append(headers.get(), ("Authorization: Bearer " + options_.token).c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  const std::unique_ptr<curl_mime, decltype(&curl_mime_free)> form(curl_mime_init(curl),
                                                                   curl_mime_free);
  for (const Field& field : request.form) {
    curl_mimepart* part = curl_mime_addpart(form.get());
    curl_mime_name(part, field.name.c_str());
    curl_mime_data(part, field.value.data(), field.value.size());
    if (!field.file_name.empty()) curl_mime_filename(part, field.file_name.c_str());
  }
  if (!request.form.empty()) curl_easy_setopt(curl, CURLOPT_MIMEPOST, form.get());
  if (!request.body.empty()) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE,
                     static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.data());
  }

  Attempt attempt;
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Collect);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &attempt.response.body);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, Milliseconds(options_.timeout));
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, Milliseconds(kConnectTimeout));
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  TrustSystemCertificates(curl);
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    attempt.timed_out = code == CURLE_OPERATION_TIMEDOUT;
    attempt.problem =
        code == CURLE_WRITE_ERROR ? "its answer is too large" : curl_easy_strerror(code);
    return attempt;
  }
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &attempt.status);
  if (attempt.status != kOk)
    attempt.problem = fmt::format("status {}, {}", attempt.status, Quoted(attempt.response.body));
  curl_header* length = nullptr;
  if (curl_easy_header(curl, "Inference-Header-Content-Length", 0, CURLH_HEADER, -1, &length) ==
      CURLHE_OK)
    attempt.response.json_length = length->value;
  return attempt;
}

void TeacherServer::RequireAlive() {
  const std::scoped_lock lock(mutex_);
  if (unanswered_calls_ >= kMaxUnansweredCalls && std::chrono::steady_clock::now() < retry_after_)
    throw std::runtime_error(
        fmt::format("the teacher at {} is down: {}", options_.url.Redacted(), last_problem_));
}

void TeacherServer::RecordOutcome(bool unanswered, const std::string& problem) {
  const std::scoped_lock lock(mutex_);
  unanswered_calls_ = unanswered ? unanswered_calls_ + 1 : 0;
  retry_after_ = std::chrono::steady_clock::now() + kCooldown;
  last_problem_ = problem;
}

TeacherServer::Response TeacherServer::Send(const Request& request) {
  RequireAlive();
  Attempt attempt = Try(request);
  for (const Time pause : kRetryPauses) {
    const bool transient =
        attempt.status == 0 || attempt.status == kTooManyRequests || attempt.status >= kServerError;
    // A request that has timed out or met an internal server error on a retry is likely to do so
    // again.
    const bool persistent =
        pause != kRetryPauses[0] && (attempt.timed_out || attempt.status == kServerError);
    if (!transient || persistent) break;
    std::this_thread::sleep_for(pause);
    attempt = Try(request);
  }
  RecordOutcome(attempt.status == 0 || attempt.status > kServerError, attempt.problem);
  if (attempt.status != kOk)
    throw std::runtime_error(
        fmt::format("the teacher at {} failed: {}", options_.url.Redacted(), attempt.problem));
  return std::move(attempt.response);
}

}  // namespace eyelid::vision
