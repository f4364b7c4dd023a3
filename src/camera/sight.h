#pragma once

#include <optional>
#include <vector>

#include "camera/eye.h"
#include "media/frame.h"

namespace eyelid {

// One frame, and all that the camera has made of it.
struct Moment {
  Frame frame;
  View view;
  std::vector<View> quarters;  // Empty unless the gate is fine.
  float score = 0;             // The gate's highest.
  Cells changed;               // The blobs, which do not depend on the gate.
  Cells steady;                // Where the picture has stopped changing.
};

// Turns the frames of a video into views.
class Sight {
 public:
  // Fills in the moment for its frame, with the quarters if `fine` and the frame has the detail.
  void See(Moment& moment, bool first, bool fine);
  // Learns from the moment last seen, except in the `held` cells, where a subject is.
  void Learn(const Moment& moment, const Cells& held);
  // Takes these cells of an earlier moment as the background.
  void Absorb(const Moment& moment, const Cells& cells);
  // Of an earlier moment's steady cells, those in which nothing may be creeping either.
  Cells Settled(const Moment& moment);
  // Takes all of it, if the light has changed and had settled by then. Returns whether it did.
  bool AbsorbNewLight(const Moment& moment);

  [[nodiscard]] bool LightChanging(Time time) const { return time < light_settles_; }
  [[nodiscard]] const Image& background() const { return whole_.background(); }

 private:
  void NoteSteadiness(Moment& moment);

  Scaler scaler_;
  Eye whole_;
  Scaler fine_scaler_;
  Image fine_picture_;
  std::vector<Eye> quarters_;

  bool first_ = true;
  Image landmark_ = BlankThumbnail();  // Of a moment that was asked about.
  Time landmark_time_{};
  std::array<Time, kCellCount> last_changed_{};
  Time light_settles_{};
  bool relit_ = false;  // The light has changed since the background was last replaced.
};

}  // namespace eyelid
