#pragma once

#include <deque>

#include "radio/pupil.h"
#include "radio/reading.h"
#include "radio/signal.h"

namespace eyelid {

struct WakerOptions {
  Time slot = 500ms;     // Between steps.
  Time shortest_look{};  // For which its owner keeps a woken camera awake, however empty the view.
};

// Decides, slot by slot, whether a camera is to be awake, and learns from what it then sees.
// Live cameras, Frigate's, the simulation and the replay all use it.
class Waker {
 public:
  // What happened in one slot.
  struct Slot {
    Time end{};
    // The share of its frames that held a subject. Nothing if the camera could not tell.
    std::optional<double> seen;
    bool held = false;        // It must be awake, whatever the tags say.
    bool radio_sound = true;  // Otherwise silence means nothing, and nothing is learned.
  };

  // There is a lesson for each tag, and it may be blank.
  Waker(const WakerOptions& options, std::vector<TagLesson> lessons);

  void Hear(const Reading& reading);
  // Returns whether to be awake in the next slot.
  bool Step(const Slot& slot);

  // From a wake until the camera can tell what it sees.
  void SetLatency(Time latency) { latency_ = latency; }
  // Starts again asleep, with no signals and with all that it has learned.
  void Rewind();
  // For experiments with a set time for training: a slot of that, and its end.
  void Study(const Slot& slot);
  void Graduate();

  // Whether some tag's signal alone is enough to wake the camera.
  [[nodiscard]] bool Called() const { return radio_score_ > kWakeScore; }
  // Whether it has slept so long that it looks, whatever the radio says.
  [[nodiscard]] bool exploring() const { return exploring_; }
  [[nodiscard]] Levels LevelsOf(size_t tag, Time now) const;
  [[nodiscard]] const std::vector<Pupil>& pupils() const { return pupils_; }
  [[nodiscard]] const std::vector<Signal>& signals(size_t tag) const { return signals_[tag]; }
  [[nodiscard]] std::optional<Time> usual_visit() const { return visit_lengths_.value(); }

 private:
  void NoteVisit(const Slot& slot);
  void Glance(std::optional<double> seen);

  WakerOptions options_;
  Time latency_{};
  std::vector<Pupil> pupils_;
  std::vector<std::vector<Signal>> signals_;  // By tag and receiver.
  std::deque<std::vector<Levels>> history_;   // By slot and tag, over the latency.
  std::optional<Span> visit_;
  Typical visit_lengths_;

  bool awake_ = false;
  bool exploring_ = false;
  double radio_score_ = -kSurestScore;
  std::deque<double> glances_;  // What it last saw in this wake.
  double camera_score_ = 0;
  Time asleep_for_{};
};

}  // namespace eyelid
