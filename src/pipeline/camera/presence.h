#pragma once

#include <optional>
#include <vector>

#include "vision/types/sighting.h"

namespace eyelid::pipeline {

// Whether a subject is present, as a camera needs to know before it sleeps.
struct PresenceState {
  std::optional<bool> in_view;  // Empty if presence is unknown.
  bool busy = false;            // True if sleeping now would cut a visit or its clip short.
  bool overdue = false;         // True while the hub is too far behind for presence to be known.
};

// Works out the PresenceState from the teacher's responses.
class PresenceEstimator {
 public:
  // Makes presence unknown until the next response.
  void Reset();
  void OnResponse(Time time, const vision::TrackChanges& changes);
  [[nodiscard]] PresenceState State(Time now) const;

 private:
  struct FalsePositive {
    Box box;
    int times_missed = 0;  // The number of consecutive responses without it.
  };

  [[nodiscard]] bool IsFalsePositive(const Box& box) const;
  [[nodiscard]] bool IsVisitor(const vision::Sighting& sighting) const;
  void UpdateFalsePositives(const vision::TrackChanges& changes);

  std::optional<bool> in_view_;
  // The span of the latest consecutive responses that found nobody.
  std::optional<TimeSpan> empty_;
  std::optional<Time> last_in_view_;
  // These outlive the tracker, which starts afresh at each wake and would take a fixed object that
  // looks like a person for a new arrival.
  std::vector<FalsePositive> false_positives_;
};

}  // namespace eyelid::pipeline
