#pragma once

#include <optional>

#include "camera/camera_options.h"
#include "core/random.h"
#include "link/messages.h"

namespace eyelid {

// What the camera knows about a frame when it decides whether to ask.
struct Situation {
  Time time{};
  bool has_gate = false;
  Cells fired;
  bool faint = false;  // The gate fires, but only weakly.
  Cells subjects;      // Where the known subjects were when last seen.
  bool light_changing = false;
  bool scenery_disturbed = false;
  bool awaiting_answer = false;
};

struct Decision {
  Reason reason = Reason::kUngated;
  double probability = 1;
  // Send the frame that scored highest since the last question, and not the present one.
  bool best_frame = false;
};

// The rules for when to ask the teacher, within one clip. docs/gate.md explains them.
class Asking {
 public:
  // `random` draws the audits, and must outlive this.
  Asking(const CameraOptions& options, Random& random);

  // Call it once for each frame. A decision counts as a question asked.
  std::optional<Decision> Decide(const Situation& now);
  // Takes what came of the question about the frame at `time`.
  void Hear(Time time, const TrackChanges& changes);

  // Whether the clip's last frame is worth a call, to find where an event ends.
  [[nodiscard]] bool WantsLastFrame(Time time) const;
  // Whether the last frame was one from which audits are drawn.
  [[nodiscard]] bool auditable() const { return auditable_; }

 private:
  void Watch(const Situation& now);
  std::optional<Decision> Choose(const Situation& now);
  [[nodiscard]] std::optional<Decision> DuringVisit(const Situation& now) const;
  [[nodiscard]] std::optional<Decision> OnFiring(const Situation& now) const;
  [[nodiscard]] bool Due(Time now, Time since, Time interval) const;

  GateMode mode_;
  Time frame_interval_;
  Time recheck_;
  double audit_probability_;
  Random* random_;

  std::optional<Time> clip_start_;
  bool opened_ = false;
  Time last_asked_{};
  int64_t frames_since_asked_ = 0;

  bool fired_when_asked_ = false;
  bool fired_firmly_since_asked_ = false;
  bool auditable_ = false;

  Cells asked_about_;  // The cells that fired at the last question, followed since.
  bool unexplained_ = false;
  bool strayed_ = false;       // Since the last question the gate has fired away from the subjects.
  int64_t frames_firing_ = 0;  // In a row.
  Time last_fired_{};
  std::optional<Time> firing_since_;  // With no subject found.
  int empty_answers_ = 0;
  Time faint_debt_{};  // Each fruitless question about faint firing adds to it, and time pays it
                       // off.

  bool in_visit_ = false;
  Time last_occupied_{};
  Time last_moved_{};
  std::optional<Time> first_empty_;
  std::optional<Time> sitter_since_;  // A person or animal is in view that has not moved yet.
};

}  // namespace eyelid
