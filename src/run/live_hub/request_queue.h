#pragma once

#include <deque>

#include "run/live_hub/records.h"

namespace eyelid::run {

// One camera's questions that the hub has and has not answered, in the order asked.
class RequestQueue {
 public:
  enum class AddResult : uint8_t { kQueued, kIgnored, kAnsweredBefore };

  explicit RequestQueue(Cursor done) : done_(done), received_(done) {}

  AddResult Add(PackedRequest parcel, Time now);
  // Takes away the first, which has been dealt with. If that took a turn, gives its time.
  void Pop(std::optional<Time> turn);

  // When the teacher fails on the first question, that stays, and is tried again. After a few
  // failures each try begins with a test picture, to tell an outage from a fault of this frame.
  [[nodiscard]] bool NeedsTeacherTest() const;
  // Takes the result of that test, if there was one. Returns whether to give the question up.
  bool OnTeacherFailure(std::optional<bool> teacher_passed, Time now);
  // Whether there is a question, and no pause after a failure.
  [[nodiscard]] bool Ready(Time now) const;

  // When its next turn with the teacher is due. There must be a question.
  [[nodiscard]] Time DueAt(Time now) const;
  // The age of the first question. It does not depend on the two clocks agreeing.
  [[nodiscard]] Time Lag(Time now) const;
  [[nodiscard]] size_t size() const { return queue_.size(); }
  [[nodiscard]] const PackedRequest& operator[](size_t index) const {
    return queue_.at(index).parcel;
  }
  [[nodiscard]] const Cursor& done() const { return done_; }

 private:
  struct Waiting {
    PackedRequest parcel;
    Time received{};
    int failures = 0;  // Outside known outages.
    std::optional<Time> outage_at;
  };

  std::deque<Waiting> queue_;
  Cursor done_;
  Cursor received_;
  Time last_turn_{};
};

}  // namespace eyelid::run
