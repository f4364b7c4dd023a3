#pragma once

#include <optional>

#include "pipeline/events/stationary_map.h"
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
  [[nodiscard]] bool IsVisitor(const vision::Sighting& sighting) const;

  std::optional<bool> in_view_;
  vision::AbsenceTimer absence_;
  std::optional<Time> last_in_view_;
  StationaryMap stationary_;
};

}  // namespace eyelid::pipeline
