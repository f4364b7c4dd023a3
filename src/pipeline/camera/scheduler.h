#pragma once

#include <algorithm>
#include <optional>

#include "pipeline/messages/messages.h"

namespace eyelid::pipeline {

// A teacher often overlooks a subject's first frames, and may see a passing car in only a few. So
// for this long a newcomer is asked about even while answers are awaited.
inline constexpr Time kArrivalLength = 3s;

// What a first pass did with a frame that a second pass has come to.
enum class FirstPassResult : uint8_t { kFirstPass, kAnswered, kInVisit, kSkipped };

// What the camera knows about a frame when it decides whether to ask.
struct FrameState {
  Time time{};
  Time interval = 200ms;  // Since the frame before.
  // Frames are too far apart to be gated as video, and the user has not allowed any to be skipped.
  bool must_send = false;
  FailOpenReason fail_open = FailOpenReason::kUntrained;
  vision::CellMask fired;
  bool weak = false;                    // The gate fires, but only weakly.
  bool blob_due = false;                // A blob or a speck needs a look, whatever the gate says.
  vision::CellMask subjects;            // Where the known subjects were when last seen.
  vision::CellMask tracked;             // Where they have been followed to.
  bool track_degraded = false;          // One of them is lost, or no longer looks like itself.
  bool subject_moved = false;           // One of them has left the place where it was last seen.
  bool subject_became_scenery = false;  // One of them has stood for long enough to be scenery.
  bool stationary_moved = false;        // The same, of someone who had never moved.
  bool light_changing = false;
  bool scenery_changed = false;
  bool awaiting_response = false;
  FirstPassResult first_pass = FirstPassResult::kFirstPass;

  // Of a picture.
  std::optional<float> rank;  // As in Grounds.
  float min_send_share = 0;   // As in Gate.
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
  // Send the frame that scored highest since the last question, and not the present one.
  bool best_frame = false;
};

// What came of a question.
struct ResponseSummary {
  Time time{};
  vision::TrackChanges changes;
  bool only_unwanted = false;  // All that fired is something unwanted, which the teacher named.

  [[nodiscard]] bool AnyFound() const {
    return std::ranges::count(changes.sightings, vision::Verdict::kFound,
                              &vision::Finding::verdict) > 0;
  }
};

// The rules for when to ask the teacher.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  virtual void BeginClip() {}
  // Call it once for each frame. A decision counts as a question asked.
  virtual std::optional<Decision> Decide(const FrameState& now) = 0;
  virtual void OnResponse(const ResponseSummary& /*response*/) {}
  // Whether the clip's last frame is worth a call, to find where an event ends.
  [[nodiscard]] virtual bool WantsLastFrame(Time /*time*/) const { return false; }
};

}  // namespace eyelid::pipeline
