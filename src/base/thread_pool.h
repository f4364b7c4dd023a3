#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <thread>
#include <vector>

#include "base/channel.h"

namespace eyelid::inline base {

// The threads of a scan's --jobs. Each client, which is a camera being scanned, counts as one job,
// and the clients share the remaining jobs for prefetching.
class ThreadPool {
 public:
  explicit ThreadPool(int jobs) : jobs_(jobs) {
    for (int job = 0; jobs > 1 && job < jobs; ++job) {
      threads_.emplace_back([this] {
        while (const auto task = tasks_.Pop()) (*task)();
      });
    }
  }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() { tasks_.Close(); }

  void AddClients(int change) { clients_ += change; }
  // Returns how many tasks one client may have running at once.
  [[nodiscard]] size_t TasksPerClient() const {
    return (jobs_ - 1) / std::max(1, clients_.load()) + 1;
  }

  template <typename Result>
  std::future<Result> Start(std::function<Result()> work) {
    const auto task = std::make_shared<std::packaged_task<Result()>>(std::move(work));
    std::future<Result> result = task->get_future();
    tasks_.Push([task] { (*task)(); });
    return result;
  }

 private:
  int jobs_;
  std::atomic<int> clients_ = 0;
  Channel<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

// Runs a sequence of tasks ahead of the caller, as many at once as the pool allows, and returns
// their results in order.
template <typename Result>
class Prefetcher {
 public:
  using Task = std::function<Result()>;

  // `next` returns the next task, or an empty one at the end. It must not throw.
  Prefetcher(ThreadPool& pool, std::function<Task()> next) : pool_(pool), next_(std::move(next)) {}
  Prefetcher(const Prefetcher&) = delete;
  Prefetcher& operator=(const Prefetcher&) = delete;
  ~Prefetcher() {
    for (const std::future<Result>& result : running_) result.wait();
  }

  // Returns the next result, or nullopt at the end. Rethrows whatever the task threw.
  std::optional<Result> Next() {
    while (running_.size() < pool_.TasksPerClient()) {
      Task task = next_();
      if (!task) break;
      if (running_.empty() && pool_.TasksPerClient() == 1) return task();
      running_.push_back(pool_.Start(std::move(task)));
    }
    if (running_.empty()) return std::nullopt;
    std::future<Result> first = std::move(running_.front());
    running_.pop_front();
    return first.get();
  }

 private:
  ThreadPool& pool_;
  std::function<Task()> next_;
  std::deque<std::future<Result>> running_;
};

}  // namespace eyelid::inline base
