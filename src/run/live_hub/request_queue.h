#pragma once

#include <deque>

#include "storage/events/camera_record.h"

namespace eyelid::run {

// The requests from one camera that the hub has received but not yet answered, in the order sent.
class RequestQueue {
 public:
  enum class AddResult : uint8_t { kQueued, kIgnored, kAnsweredBefore };

  explicit RequestQueue(storage::Cursor done) : done_(done), received_(done) {}

  AddResult Add(PackedRequest request, Time now);
  // Removes the first request, which has been handled. `turn` is the time at which it used the
  // camera's turn with the teacher, if it did.
  void Pop(std::optional<Time> turn);

  // A request on which the teacher fails stays first, and is retried. After a few failures, each
  // try begins with a test picture, to tell an outage from a fault with this frame.
  [[nodiscard]] bool NeedsTeacherTest() const;
  // Takes the result of that test, if there was one. Returns whether to give up on the request.
  bool OnTeacherFailure(std::optional<bool> teacher_passed, Time now);
  // Returns whether a request is waiting, and is not paused after a failure.
  [[nodiscard]] bool Ready(Time now) const;

  // Returns when the camera's next turn with the teacher is due. The queue must not be empty.
  [[nodiscard]] Time DueAt(Time now) const;
  // Returns the age of the first request. The camera's and the hub's clocks need not agree.
  [[nodiscard]] Time Lag(Time now) const;
  [[nodiscard]] size_t size() const { return queue_.size(); }
  [[nodiscard]] const PackedRequest& operator[](size_t index) const {
    return queue_.at(index).request;
  }
  [[nodiscard]] const storage::Cursor& done() const { return done_; }

 private:
  struct Waiting {
    PackedRequest request;
    Time received{};
    int failures = 0;  // The failures outside known outages.
    std::optional<Time> outage_at;
  };

  std::deque<Waiting> queue_;
  storage::Cursor done_;
  storage::Cursor received_;
  Time last_turn_{};
};

}  // namespace eyelid::run
