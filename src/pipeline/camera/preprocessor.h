#pragma once

#include <optional>
#include <vector>

#include "pipeline/camera/background_model.h"
#include "video/media/frame.h"

namespace eyelid::pipeline {

// One frame, and all that the camera has made of it.
struct AnalysedFrame {
  video::Frame frame;
  vision::View view;
  std::vector<vision::View> quarters;  // Empty unless the gate is fine.
  float score = 0;                     // The gate's highest.
  vision::CellMask changed;            // The blobs, which do not depend on the gate.
  vision::CellMask stable;             // Where the picture has stopped changing.
};

// Turns the frames of a video into views.
class Preprocessor {
 public:
  // Fills in the moment for its frame, with the quarters if `fine` and the frame has the detail.
  void Process(AnalysedFrame& moment, bool first, bool fine);
  // Learns from the moment last seen, except in the `held` cells, where a subject is.
  void Update(const AnalysedFrame& moment, const vision::CellMask& held);
  // Takes these cells of an earlier moment as the background.
  void ReplaceCells(const AnalysedFrame& moment, const vision::CellMask& cells);
  // Of an earlier moment's steady cells, those in which nothing may be creeping either.
  vision::CellMask StableCells(const AnalysedFrame& moment);
  // Takes all of it, if the light has changed and had settled by then. Returns whether it did.
  bool ResetAfterLightChange(const AnalysedFrame& moment);

  [[nodiscard]] bool LightChanging(Time time) const { return time < light_settles_; }
  [[nodiscard]] const Image& background() const { return whole_.background(); }

 private:
  void NoteSteadiness(AnalysedFrame& moment);

  video::Scaler scaler_;
  BackgroundModel whole_;
  video::Scaler fine_scaler_;
  Image fine_picture_;
  std::vector<BackgroundModel> quarters_;

  bool first_ = true;
  Image landmark_ = vision::BlankThumbnail();  // Of a moment that was asked about.
  Time landmark_time_{};
  std::array<Time, vision::kCellCount> last_changed_{};
  Time light_settles_{};
  bool relit_ = false;  // The light has changed since the background was last replaced.
};

}  // namespace eyelid::pipeline
