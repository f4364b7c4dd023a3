#pragma once

#include <array>
#include <deque>

#include "addons/lamps/lamp.h"
#include "addons/lamps/message_assembler.h"
#include "addons/lamps/stripes.h"

namespace eyelid::addons {

// The evidence about one patch of light, gathered frame by frame.
class LampTrack {
 public:
  // In a `still` there is no more to come, so stripes are taken at their word.
  LampTrack(int id, double row_rate, bool still);

  // Unless it is `outlined`, the place is only where it was heading.
  void Add(const vision::Waypoint& place, Stripes stripes, bool outlined = true);
  [[nodiscard]] Lamp Result() const;
  // Whether it has been named, or may be yet.
  [[nodiscard]] bool IsCandidate() const;
  // Whether it has a name that it has not borne out for a while: it is off, or something else now.
  [[nodiscard]] bool StoppedSending() const;
  [[nodiscard]] Time last_seen() const { return last_seen_; }

 private:
  struct Reading {
    Pattern pattern = Pattern::kPlain;
    double period_rows = 0;
    bool moved = false;  // Its stripes have, against the picture and against its outline.
    bool blurred = false;
    bool clipped = false;
  };

  // Returns whether there was a packet.
  bool Decode(Time time, std::vector<float> profile);
  void NameByTone();
  [[nodiscard]] bool SendsPackets() const;
  [[nodiscard]] size_t Count(Pattern pattern) const;
  [[nodiscard]] bool Flickers() const;
  [[nodiscard]] ReadProblem Diagnose() const;

  double row_rate_;
  bool still_;
  Lamp lamp_;
  std::deque<Reading> readings_;  // Of the latest frames.
  Time last_seen_{};
  std::optional<Time> last_striped_;
  Stripes reference_;  // As they were when they last moved.
  // For rows read from the top, and from the bottom, as in a picture that has been flipped.
  std::array<MessageAssembler, 2> inboxes_;
  std::array<int64_t, 2> frames_decoded_{};
};

}  // namespace eyelid::addons
