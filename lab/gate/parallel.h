#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace eyelid::lab {

// Returns the results of job(0) to job(count - 1), run a few at a time. Throws what a job throws.
template <typename Job>
auto InParallel(size_t count, Job job) {
  constexpr size_t kMaxThreads = 4;  // Each job may use a gigabyte of memory.
  using Result = decltype(job(size_t{}));
  std::vector<Result> results(count);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) results[index] = job(index);
  };
  std::vector<std::future<void>> workers(
      std::clamp<size_t>(std::thread::hardware_concurrency(), 1, kMaxThreads));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return results;
}

}  // namespace eyelid::lab
