#pragma once

#include <algorithm>
#include <optional>

#include "pipeline/messages/messages.h"

namespace eyelid::pipeline {

// A teacher often overlooks a subject's first frames, and may see a passing car in only a few. So
// for this long, frames of a new arrival are sent even while responses are pending.
inline constexpr Time kArrivalLength = 3s;

// What the first pass did with a frame, for use in the second. kFirstPass means that this is the
// first pass.
enum class FirstPassResult : uint8_t { kFirstPass, kAnswered, kInVisit, kSkipped };

// What the camera knows about a frame when it decides whether to send it.
struct FrameState {
  Time time{};
  Time interval = 200ms;  // The time since the previous frame.
  // Frames are too far apart to be gated as video, and the user has not allowed any to be skipped.
  bool must_send = false;
  FailOpenReason fail_open = FailOpenReason::kUntrained;
  vision::CellMask fired;
  bool weak = false;          // The gate fires, but only weakly.
  bool blob_due = false;      // A blob or small blob is due for a request, whatever the gate says.
  vision::CellMask subjects;  // The cells in which the teacher last saw the known subjects.
  vision::CellMask tracked;   // The cells to which those subjects have been tracked since.
  bool track_degraded = false;  // A tracked subject is lost, or its appearance has changed.
  bool subject_moved = false;   // A subject has left the place where it was last seen.
  // A subject has been stationary for long enough to be scenery.
  bool subject_became_scenery = false;
  bool stationary_moved = false;  // A person or animal that had never moved has left its place.
  bool light_changing = false;
  bool scenery_changed = false;
  bool awaiting_response = false;
  FirstPassResult first_pass = FirstPassResult::kFirstPass;

  // These fields apply only to pictures.
  std::optional<float> rank;  // See SendDecision::rank.
  float min_send_share = 0;   // See Gate::min_send_share.
  bool beside_subject = false;

  [[nodiscard]] bool Quiet() const {
    return fail_open == FailOpenReason::kNone && fired.none() && subjects.none() &&
           !light_changing && !stationary_moved && !scenery_changed && !awaiting_response;
  }
  // A car that darkens the exposure fires only where it is. A lamp fires everywhere.
  [[nodiscard]] bool FiredEverywhere() const { return fired.count() > vision::kCellCount * 3 / 4; }
};

struct Decision {
  SendReason reason = SendReason::kUngated;
  double probability = 1;
  // If true, the highest-scoring frame since the last request is sent in place of the current one.
  bool best_frame = false;
};

// What a scheduler is told of a response.
struct ResponseSummary {
  Time time{};
  vision::TrackChanges changes;
  // True if everything that fired is an object that the teacher gave an unwanted label.
  bool only_unwanted = false;

  [[nodiscard]] bool AnyFound() const {
    return std::ranges::count(changes.sightings, vision::Verdict::kFound,
                              &vision::Finding::verdict) > 0;
  }
};

// Decides which frames to send to the teacher.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  virtual void BeginClip() {}
  // Call this once for each frame. The scheduler assumes that each decision leads to a request.
  virtual std::optional<Decision> Decide(const FrameState& now) = 0;
  virtual void OnResponse(const ResponseSummary& /*response*/) {}
  // Whether the clip's last frame is worth a call, to find where an event ends.
  [[nodiscard]] virtual bool WantsLastFrame(Time /*time*/) const { return false; }
};

}  // namespace eyelid::pipeline
