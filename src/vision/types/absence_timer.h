#pragma once

#include <optional>

#include "base/time.h"

namespace eyelid::vision {

// A visit is over once the teacher's responses have been empty for this long.
inline constexpr Time kVisitGap = 2s;

// Decides when a visit is over. Only the teacher's responses count: time that passes without a
// request says nothing, so it takes two empty responses to end a visit.
class AbsenceTimer {
 public:
  AbsenceTimer() = default;
  // `since` is the time of the first empty response, if one has come already.
  explicit AbsenceTimer(std::optional<Time> since) : since_(since) {}

  // Takes the response for the frame at `time`, and whether it held a subject.
  void Update(Time time, bool present) {
    since_ = present ? std::nullopt : std::optional(since_.value_or(time));
    visit_over_ = WouldEndVisit(time);
  }

  // Whether the visit would be over if the frame at `time` got an empty response.
  [[nodiscard]] bool WouldEndVisit(Time time) const {
    return since_ && time - *since_ >= kVisitGap;
  }
  [[nodiscard]] bool visit_over() const { return visit_over_; }
  // The time of the first empty response since the last one with a subject.
  [[nodiscard]] std::optional<Time> since() const { return since_; }

 private:
  std::optional<Time> since_;
  bool visit_over_ = false;
};

}  // namespace eyelid::vision
