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
  // A single picture cannot show that stripes move, so its stripes are accepted without that test.
  LampTrack(int id, double row_rate, bool single_picture);

  // If `outlined` is false, the lamp's outline was not found and the waypoint is extrapolated.
  void Add(const vision::Waypoint& waypoint, Stripes stripes, bool outlined = true);
  [[nodiscard]] Lamp Result() const;
  // Returns whether the patch was striped recently, and either flickers or is too new to rule out.
  [[nodiscard]] bool IsCandidate() const;
  // Returns whether the lamp has a known tone or packets but has not shown them for a while. It has
  // then been switched off, or the box is on something else.
  [[nodiscard]] bool StoppedSending() const;
  [[nodiscard]] Time last_seen() const { return last_seen_; }

 private:
  struct Reading {
    Pattern pattern = Pattern::kPlain;
    double period_rows = 0;
    // True if the stripes moved relative to both the picture and the lamp's outline.
    bool moved = false;
    bool blurred = false;
    bool clipped = false;
  };

  // Returns whether there was a packet.
  bool Decode(Time time, std::vector<float> profile);
  void IdentifyTone();
  [[nodiscard]] bool SendsPackets() const;
  [[nodiscard]] size_t Count(Pattern pattern) const;
  [[nodiscard]] bool Flickers() const;
  [[nodiscard]] ReadProblem Diagnose() const;

  double row_rate_;
  bool single_picture_;
  Lamp lamp_;
  std::deque<Reading> readings_;  // One reading for each of the latest frames.
  Time last_seen_{};
  std::optional<Time> last_striped_;
  Stripes reference_;  // The stripes as they were when they last moved.
  // One assembler reads rows from the top, and the other from the bottom, for a flipped picture.
  std::array<MessageAssembler, 2> assemblers_;
  std::array<int64_t, 2> frames_decoded_{};
};

}  // namespace eyelid::addons
