#pragma once

#include <optional>
#include <vector>

#include "vision/types/sighting.h"

namespace eyelid::pipeline {

// What a camera that may sleep knows of its view.
struct PresenceState {
  std::optional<bool> in_view;  // Nothing if it cannot tell.
  bool busy = false;            // To sleep now would cut a visit or its clip short.
  bool overdue = false;         // It is the hub that keeps it from telling.
};

// Works that out from the teacher's answers.
class PresenceEstimator {
 public:
  // Until the next answer, it cannot tell.
  void Reset();
  void OnResponse(Time time, const vision::TrackChanges& changes);
  [[nodiscard]] PresenceState State(Time now) const;

 private:
  struct FalsePositive {
    Box place;
    int times_missed = 0;  // In a row.
  };

  [[nodiscard]] bool IsStatue(const Box& box) const;
  [[nodiscard]] bool IsVisitor(const vision::Sighting& sighting) const;
  void NoteStatues(const vision::TrackChanges& changes);

  std::optional<bool> in_view_;
  std::optional<TimeSpan> empty_;  // The times of the latest answers, if they found nobody.
  std::optional<Time> last_in_view_;
  // Each wake has a new tracker, which would take a statue for someone who has just come.
  std::vector<FalsePositive> statues_;
};

}  // namespace eyelid::pipeline
