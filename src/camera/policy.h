#pragma once

#include <optional>

#include "link/messages.h"

namespace eyelid {

// A teacher often overlooks a subject's first frames, and may see a passing car in only a few. So
// for this long a newcomer is asked about even while answers are awaited.
inline constexpr Time kArrivalLength = 3s;

// What a first pass did with a frame that a second pass has come to.
enum class Earlier : uint8_t { kFirstPass, kAnswered, kInVisit, kSkipped };

// What the camera knows about a frame when it decides whether to ask.
struct Situation {
  Time time{};
  Time interval = 200ms;  // Since the frame before.
  // Frames are too far apart to be gated as video, and the user has not allowed any to be skipped.
  bool must_send = false;
  Doubt doubt = Doubt::kUntrained;
  Cells fired;
  bool faint = false;            // The gate fires, but only weakly.
  bool blob_due = false;         // A blob or a speck needs a look, whatever the gate says.
  Cells subjects;                // Where the known subjects were when last seen.
  Cells followed;                // Where they have been followed to.
  bool track_decayed = false;    // One of them is lost, or no longer looks like itself.
  bool subject_stirred = false;  // One of them has left the place where it was last seen.
  bool subject_rested = false;   // One of them has stood for long enough to be scenery.
  bool sitter_stirred = false;   // The same, of someone who had never moved.
  bool light_changing = false;
  bool scenery_disturbed = false;
  bool awaiting_answer = false;
  Earlier earlier = Earlier::kFirstPass;

  // Of a picture.
  std::optional<float> rank;  // As in Grounds.
  float least_share = 0;      // As in Gate.
  bool beside_subject = false;

  [[nodiscard]] bool Quiet() const {
    return doubt == Doubt::kNone && fired.none() && subjects.none() && !light_changing &&
           !sitter_stirred && !scenery_disturbed && !awaiting_answer;
  }
  // A car that darkens the exposure fires only where it is. A lamp fires everywhere.
  [[nodiscard]] bool Floodlit() const { return fired.count() > kCellCount * 3 / 4; }
};

struct Decision {
  Reason reason = Reason::kUngated;
  double probability = 1;
  // Send the frame that scored highest since the last question, and not the present one.
  bool best_frame = false;
};

// What came of a question.
struct Hearing {
  Time time{};
  TrackChanges changes;
  bool named_away = false;  // All that fired is something unwanted, which the teacher named.
};

// The rules for when to ask the teacher.
class Policy {
 public:
  virtual ~Policy() = default;

  virtual void BeginClip() {}
  // Call it once for each frame. A decision counts as a question asked.
  virtual std::optional<Decision> Decide(const Situation& now) = 0;
  virtual void Hear(const Hearing& /*hearing*/) {}
  // Whether the clip's last frame is worth a call, to find where an event ends.
  [[nodiscard]] virtual bool WantsLastFrame(Time /*time*/) const { return false; }
  // The phase of the published method that the last frame ended, if it did.
  [[nodiscard]] virtual std::optional<Phase> EndedPhase() const { return std::nullopt; }
};

}  // namespace eyelid
