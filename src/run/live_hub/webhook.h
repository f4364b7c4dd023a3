#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/time.h"
#include "base/url.h"

namespace eyelid::run {

// Posts JSON to one URL, in order, on a thread of its own.
class Webhook {
 public:
  explicit Webhook(Url url) : url_(std::move(url)) {}

  void Send(std::string json);
  // Returns the error of the last attempt, or "" if it succeeded.
  [[nodiscard]] std::string error() const;

 private:
  void Run(const std::stop_token& stop);
  // If the post is worth retrying, returns the server's Retry-After delay, or zero if it gave none.
  std::optional<Time> Post(const std::string& json, const std::stop_token& stop);

  Url url_;
  mutable std::mutex mutex_;
  std::deque<std::string> waiting_;
  std::string error_;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace eyelid::run
