#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "base/time.h"

namespace eyelid::addons {

// The median of the last few durations, which a single outlier does not move.
class RunningMedian {
 public:
  void Add(Time length) {
    if (recent_.size() == kKept) recent_.erase(recent_.begin());
    recent_.push_back(length);
    sorted_ = recent_;
    std::ranges::sort(sorted_);
  }
  [[nodiscard]] std::optional<Time> value() const {
    return sorted_.empty() ? std::nullopt : std::optional(sorted_[(sorted_.size() - 1) / 2]);
  }
  [[nodiscard]] size_t size() const { return recent_.size(); }

 private:
  static constexpr size_t kKept = 9;
  std::vector<Time> recent_;
  std::vector<Time> sorted_;
};

}  // namespace eyelid::addons
