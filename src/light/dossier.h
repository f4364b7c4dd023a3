#pragma once

#include <array>
#include <deque>

#include "light/inbox.h"
#include "light/lamp.h"
#include "light/stripes.h"

namespace eyelid {

// The evidence about one patch of light, gathered frame by frame.
class Dossier {
 public:
  // In a `still` there is no more to come, so stripes are taken at their word.
  Dossier(int id, double row_rate, bool still);

  // Unless it is `outlined`, the place is only where it was heading.
  void Add(const Waypoint& place, Stripes stripes, bool outlined = true);
  [[nodiscard]] Lamp Verdict() const;
  // Whether it has been named, or may be yet.
  [[nodiscard]] bool Matters() const;
  // Whether it has a name that it has not borne out for a while: it is off, or something else now.
  [[nodiscard]] bool Ceased() const;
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
  [[nodiscard]] Snag Diagnose() const;

  double row_rate_;
  bool still_;
  Lamp lamp_;
  std::deque<Reading> readings_;  // Of the latest frames.
  Time last_seen_{};
  std::optional<Time> last_striped_;
  Stripes reference_;  // As they were when they last moved.
  // For rows read from the top, and from the bottom, as in a picture that has been flipped.
  std::array<Inbox, 2> inboxes_;
  std::array<int64_t, 2> frames_decoded_{};
};

}  // namespace eyelid
