#include "run/live_hub/webhook.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include "base/clock.h"
#include "vision/detect/download.h"

namespace eyelid::run {
namespace {

constexpr size_t kMaxUnposted = 1000;
constexpr long kTimeoutS = 10;
constexpr Time kPoll = 50ms;
constexpr Time kMinPause = 1s;
constexpr Time kMaxPause = 30s;
// A mistaken Retry-After must not silence every notification for a day.
constexpr Time kMaxRetryAfter = std::chrono::hours(1);
constexpr long kFirstRefusal = 300;
constexpr long kRequestTimeout = 408;
constexpr long kTooManyRequests = 429;
constexpr long kFirstServerError = 500;

size_t Discard(char* /*data*/, size_t /*one*/, size_t size, void* /*context*/) { return size; }

int AskToStop(void* stop, curl_off_t /*total*/, curl_off_t /*now*/, curl_off_t /*to_send*/,
              curl_off_t /*sent*/) {
  return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

}  // namespace

void Webhook::Send(std::string json) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(json));
  if (waiting_.size() > kMaxUnposted) waiting_.pop_front();
}

std::string Webhook::error() const {
  const std::scoped_lock lock(mutex_);
  return error_;
}

void Webhook::Run(const std::stop_token& stop) {
  Clock clock;
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) {
      lock.unlock();
      clock.Sleep(kPoll, stop);
      continue;
    }
    const std::string json = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    for (Time pause = kMinPause;; pause = std::min(2 * pause, kMaxPause)) {
      const std::optional<Time> retry_after = Post(json, stop);
      if (!retry_after || !clock.Sleep(std::max(pause, *retry_after), stop)) break;
    }
  }
}

std::optional<Time> Webhook::Post(const std::string& json, const std::stop_token& stop) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(),
                                                                   curl_easy_cleanup);
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  CURL* curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, url_.Encoded().c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, json.c_str());
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, kTimeoutS);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Discard);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, AskToStop);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &stop);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  vision::TrustSystemCertificates(curl);
  const CURLcode status = curl_easy_perform(curl);
  long code = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
  curl_off_t retry_after_s = 0;
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after_s);

  const std::scoped_lock lock(mutex_);
  error_.clear();
  if (status != CURLE_OK || code >= kFirstRefusal) {
    error_ = fmt::format(
        "The webhook at {} failed: {}.", url_.Redacted(),
        status != CURLE_OK ? curl_easy_strerror(status) : fmt::format("status {}", code));
  }
  const bool transient = status != CURLE_OK || code == kRequestTimeout ||
                         code == kTooManyRequests || code >= kFirstServerError;
  if (!transient) return std::nullopt;
  return std::chrono::seconds(std::min<curl_off_t>(retry_after_s, kMaxRetryAfter / 1s));
}

}  // namespace eyelid::run
