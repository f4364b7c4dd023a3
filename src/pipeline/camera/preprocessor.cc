#include "pipeline/camera/preprocessor.h"

#include "vision/gate/input.h"

namespace eyelid::pipeline {
namespace {

// A cell is stable once it has changed by no more than noise between frames for a while.
constexpr float kNoiseLevels = 3;
constexpr Time kStableAfter = 600ms;
constexpr Time kSlowMovementInterval = 900ms;
// Daylight and flicker stay under this from one frame to the next; a light switch does not.
constexpr float kSuddenLightChange = 0.04F;
// A frame with fewer rows has little more to show in its quarters.
constexpr int kMinRowsForQuarters = 3 * vision::kThumbnailHeight / 2;

}  // namespace

void Preprocessor::Process(AnalysedFrame& analysed, bool first, bool use_quarters) {
  first_ = first;
  analysed.view.time = analysed.frame.time;
  scaler_.Scale(analysed.frame, analysed.view.thumbnail);
  whole_.Fill(analysed.view, first);
  if (first) {
    last_changed_.fill(analysed.view.time);
    light_settles_ = {};
    light_changed_ = false;
  }
  UpdateStability(analysed);

  const size_t count = use_quarters && analysed.frame.DisplaySize().height >= kMinRowsForQuarters
                           ? vision::kQuarters.size()
                           : 0;
  const bool quarters_are_new = count > quarters_.size();
  quarters_.resize(count);
  analysed.quarters.resize(count);
  if (count == 0) return;
  if (quarters_are_new)
    quarters_picture_ = {2 * vision::kThumbnailWidth, 2 * vision::kThumbnailHeight};
  quarters_scaler_.Scale(analysed.frame, quarters_picture_);
  for (size_t i = 0; i < count; ++i) {
    vision::View& view = analysed.quarters[i];
    view.time = analysed.view.time;
    CutQuarter(quarters_picture_, i, view.thumbnail);
    quarters_[i].Fill(view, first || quarters_are_new);
  }
}

void Preprocessor::UpdateStability(AnalysedFrame& analysed) {
  const vision::View& view = analysed.view;
  const vision::CellScores changes = vision::CellDifferences(view.thumbnail, whole_.previous());
  if (vision::LightChange(view.thumbnail, whole_.previous()) > kSuddenLightChange) {
    light_settles_ = view.time + kStableAfter;
    light_changed_ = true;
  }
  for (int cell = 0; cell < vision::kCellCount; ++cell) {
    if (changes[cell] > kNoiseLevels) last_changed_[cell] = view.time;
    analysed.stable[cell] = view.time - last_changed_[cell] >= kStableAfter;
  }
}

void Preprocessor::Update(const AnalysedFrame& analysed, const vision::CellMask& frozen) {
  const bool ordinary = !first_ && !LightChanging(analysed.view.time);
  whole_.Update(analysed.view, frozen, ordinary);
  for (size_t i = 0; i < quarters_.size(); ++i) {
    quarters_[i].Update(analysed.quarters[i], CellsInQuarter(frozen, i), ordinary);
  }
}

void Preprocessor::ReplaceCells(const AnalysedFrame& analysed, const vision::CellMask& cells) {
  whole_.ReplaceCells(analysed.view, cells);
  for (size_t i = 0; i < std::min(quarters_.size(), analysed.quarters.size()); ++i) {
    quarters_[i].ReplaceCells(analysed.quarters[i], CellsInQuarter(cells, i));
  }
}

// Someone who moves by a pixel a second is stable from frame to frame, and would be taken into the
// background a slice at a time. So a foreground cell must also be the same a second later.
vision::CellMask Preprocessor::StableCells(const AnalysedFrame& analysed) {
  const vision::View& view = analysed.view;
  vision::CellMask unsettled = view.fired | analysed.changed;
  if (std::chrono::abs(view.time - reference_time_) >= kSlowMovementInterval) {
    unsettled &=
        vision::FiredCells(vision::CellDifferences(view.thumbnail, reference_), kNoiseLevels / 2);
    reference_ = view.thumbnail;
    reference_time_ = view.time;
  }
  return analysed.stable & ~vision::Dilate(unsettled);
}

// After a change of light the old background is of no use anywhere: not in leaves, which are never
// stable, and not behind a subject.
bool Preprocessor::ResetAfterLightChange(const AnalysedFrame& analysed) {
  if (!light_changed_ || LightChanging(analysed.view.time)) return false;
  light_changed_ = false;
  ReplaceCells(analysed, ~vision::CellMask());
  return true;
}

}  // namespace eyelid::pipeline
