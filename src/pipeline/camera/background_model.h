#pragma once

#include "vision/gate/running_background.h"
#include "vision/gate/temporal_noise.h"
#include "vision/types/view.h"

namespace eyelid::pipeline {

// Keeps the background and temporal noise of a video's whole frame, or of one quarter of it.
class BackgroundModel {
 public:
  // Fills in the background and temporal noise of a view whose thumbnail is new. The `first` frame
  // of a clip resets the background.
  void Fill(vision::View& view, bool first);
  // Updates the model from a view, except in the `frozen` cells. The temporal noise is updated only
  // if the change since the previous frame is `ordinary`.
  void Update(const vision::View& view, const vision::CellMask& frozen, bool ordinary);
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

// Maps a mask over the whole view to a mask over one of kQuarters.
vision::CellMask CellsInQuarter(const vision::CellMask& whole, size_t quarter);
// Raises the score of each cell of the whole view to the highest of the quarter's scores in it.
void MergeQuarter(const vision::CellScores& scores, size_t quarter, vision::CellScores& whole);
// Cuts a quarter's thumbnail from a picture that is twice as wide and tall as a thumbnail.
void CutQuarter(const Image& picture, size_t quarter, Image& thumbnail);

}  // namespace eyelid::pipeline
