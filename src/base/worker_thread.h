#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "base/channel.h"

namespace eyelid::inline base {

// A thread that runs jobs in order. Jobs that have not started when it stops are dropped.
class WorkerThread {
 public:
  WorkerThread() = default;
  WorkerThread(const WorkerThread&) = delete;
  WorkerThread& operator=(const WorkerThread&) = delete;
  ~WorkerThread() { Stop(); }

  // The job must not throw.
  void Post(std::function<void()> job) {
    ++unfinished_;
    if (!jobs_.Push(std::move(job))) --unfinished_;
  }
  void Stop() {
    stop_.request_stop();
    jobs_.Close();
    if (thread_.joinable()) thread_.join();
  }

  [[nodiscard]] size_t unfinished() const { return unfinished_; }
  // A long job should check this token, so that Stop() need not wait for it to finish.
  [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }

 private:
  Channel<std::function<void()>> jobs_;
  std::atomic<size_t> unfinished_ = 0;
  std::stop_source stop_;
  std::thread thread_{[this] {
    while (const auto job = jobs_.Pop()) {
      if (!stop_.stop_requested()) (*job)();
      --unfinished_;
    }
  }};
};

}  // namespace eyelid::inline base
