#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <thread>
#include <vector>

#include "core/channel.h"

namespace eyelid {

// A scan's --jobs. Each camera at work takes one, and shares out those left for working ahead.
class Crew {
 public:
  explicit Crew(int jobs) : jobs_(jobs) {
    for (int job = 0; jobs > 1 && job < jobs; ++job) {
      threads_.emplace_back([this] {
        while (const auto task = tasks_.Pop()) (*task)();
      });
    }
  }
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() { tasks_.Close(); }

  void CountCameras(int change) { cameras_ += change; }
  // How many tasks one camera may have under way.
  [[nodiscard]] size_t Share() const { return (jobs_ - 1) / std::max(1, cameras_.load()) + 1; }

  template <typename Result>
  std::future<Result> Start(std::function<Result()> work) {
    const auto task = std::make_shared<std::packaged_task<Result()>>(std::move(work));
    std::future<Result> result = task->get_future();
    tasks_.Push([task] { (*task)(); });
    return result;
  }

 private:
  int jobs_;
  std::atomic<int> cameras_ = 0;
  Channel<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

// The results of a run of tasks, in order. As many are under way as the crew can spare.
template <typename Result>
class Lookahead {
 public:
  using Task = std::function<Result()>;

  // `next` gives an empty task at the end, and must not throw.
  Lookahead(Crew& crew, std::function<Task()> next) : crew_(crew), next_(std::move(next)) {}
  Lookahead(const Lookahead&) = delete;
  Lookahead& operator=(const Lookahead&) = delete;
  ~Lookahead() {
    for (const std::future<Result>& result : under_way_) result.wait();
  }

  // Throws what its task threw.
  std::optional<Result> Next() {
    while (under_way_.size() < crew_.Share()) {
      Task task = next_();
      if (!task) break;
      if (under_way_.empty() && crew_.Share() == 1) return task();
      under_way_.push_back(crew_.Start(std::move(task)));
    }
    if (under_way_.empty()) return std::nullopt;
    std::future<Result> first = std::move(under_way_.front());
    under_way_.pop_front();
    return first.get();
  }

 private:
  Crew& crew_;
  std::function<Task()> next_;
  std::deque<std::future<Result>> under_way_;
};

}  // namespace eyelid
