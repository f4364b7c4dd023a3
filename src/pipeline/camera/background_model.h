#pragma once

#include "vision/gate/running_background.h"
#include "vision/gate/temporal_noise.h"
#include "vision/types/view.h"

namespace eyelid::pipeline {

// Keeps the background and restlessness of one window onto a video.
class BackgroundModel {
 public:
  // Completes a view whose thumbnail is new. With the `first` of a clip, the background is reset.
  void Fill(vision::View& view, bool first);
  // Learns from that view, except in the `held` cells. Restlessness is left alone unless the change
  // since the frame before is `ordinary`.
  void Update(const vision::View& view, const vision::CellMask& held, bool ordinary);
  void ReplaceCells(const vision::View& view, const vision::CellMask& cells) {
    background_.Replace(view.thumbnail, cells);
  }

  [[nodiscard]] const Image& previous() const { return previous_; }
  [[nodiscard]] const Image& background() const { return background_.picture(); }

 private:
  Image previous_ = vision::BlankThumbnail();
  vision::RunningBackground background_;
  vision::TemporalNoise temporal_noise_;
};

// The cells of one of kQuarters that lie in these cells of the whole view.
vision::CellMask CellsInQuarter(const vision::CellMask& whole, size_t quarter);
// Raises each of the whole view's scores to the highest of that quarter's within it.
void MergeQuarter(const vision::CellScores& scores, size_t quarter, vision::CellScores& whole);
// Cuts a quarter's thumbnail from a picture of twice that size.
void CutQuarter(const Image& picture, size_t quarter, Image& thumbnail);

}  // namespace eyelid::pipeline
