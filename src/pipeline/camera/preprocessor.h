#pragma once

#include <optional>
#include <vector>

#include "pipeline/camera/background_model.h"
#include "video/media/frame.h"

namespace eyelid::pipeline {

// One frame, and the results of the camera's analysis of it.
struct AnalysedFrame {
  video::Frame frame;
  vision::View view;
  std::vector<vision::View> quarters;  // Empty unless the gate uses quarters.
  float score = 0;                     // The gate's highest score.
  vision::CellMask changed;            // The cells of the blobs, which do not depend on the gate.
  vision::CellMask stable;             // The cells in which the picture has stopped changing.
};

// Turns the frames of a video into views.
class Preprocessor {
 public:
  // Fills in the view and stable cells from `analysed.frame`. It fills in the quarters too, if
  // `use_quarters` is set and the frame has enough detail.
  void Process(AnalysedFrame& analysed, bool first, bool use_quarters);
  // Updates the background from the latest frame, except in the `frozen` cells, where a subject is.
  void Update(const AnalysedFrame& analysed, const vision::CellMask& frozen);
  // Copies these cells of an earlier frame into the background.
  void ReplaceCells(const AnalysedFrame& analysed, const vision::CellMask& cells);
  // Returns those of an earlier frame's stable cells in which nothing may be moving slowly either.
  vision::CellMask StableCells(const AnalysedFrame& analysed);
  // Replaces the whole background with an earlier frame, if the light has changed and had settled
  // by that frame. Returns whether it did.
  bool ResetAfterLightChange(const AnalysedFrame& analysed);

  [[nodiscard]] bool LightChanging(Time time) const { return time < light_settles_; }
  [[nodiscard]] const Image& background() const { return whole_.background(); }

 private:
  void UpdateStability(AnalysedFrame& analysed);

  video::Scaler scaler_;
  BackgroundModel whole_;
  video::Scaler quarters_scaler_;
  Image quarters_picture_;
  std::vector<BackgroundModel> quarters_;

  bool first_ = true;
  // An earlier sent frame, against which StableCells() looks for slow movement.
  Image reference_ = vision::BlankThumbnail();
  Time reference_time_{};
  std::array<Time, vision::kCellCount> last_changed_{};
  Time light_settles_{};
  // True if the light has changed since the background was last replaced.
  bool light_changed_ = false;
};

}  // namespace eyelid::pipeline
