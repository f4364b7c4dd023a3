#pragma once

#include "core/view.h"
#include "gate/background.h"
#include "gate/restlessness.h"

namespace eyelid {

// Keeps the background and restlessness of one window onto a video.
class Eye {
 public:
  // Completes a view whose thumbnail is new. With the `first` of a clip, the background is reset.
  void Complete(View& view, bool first);
  // Learns from that view, except in the `held` cells. Restlessness is left alone unless the change
  // since the frame before is `ordinary`.
  void Learn(const View& view, const Cells& held, bool ordinary);
  void Absorb(const View& view, const Cells& cells) { background_.Replace(view.thumbnail, cells); }

  [[nodiscard]] const Image& previous() const { return previous_; }
  [[nodiscard]] const Image& background() const { return background_.picture(); }

 private:
  Image previous_ = BlankThumbnail();
  Background background_;
  Restlessness restlessness_;
};

// The cells of one of kQuarters that lie in these cells of the whole view.
Cells CellsInQuarter(const Cells& whole, size_t quarter);
// Raises each of the whole view's scores to the highest of that quarter's within it.
void MergeQuarter(const CellScores& scores, size_t quarter, CellScores& whole);
// Cuts a quarter's thumbnail from a picture of twice that size.
void CutQuarter(const Image& picture, size_t quarter, Image& thumbnail);

}  // namespace eyelid
