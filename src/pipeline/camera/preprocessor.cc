#include "pipeline/camera/preprocessor.h"

#include "vision/gate/input.h"

namespace eyelid::pipeline {
namespace {

// A cell is steady once it has changed by less than noise between frames for a while.
constexpr float kNoiseLevels = 3;
constexpr Time kSteadyAfter = 600ms;
constexpr Time kCreepingShows = 900ms;
// Daylight and flicker stay under this from one frame to the next; a switch does not.
constexpr float kSuddenLightChange = 0.04F;
// A frame with fewer rows has little more to show in its quarters.
constexpr int kMinFineRows = 3 * vision::kThumbnailHeight / 2;

}  // namespace

void Preprocessor::Process(AnalysedFrame& moment, bool first, bool fine) {
  first_ = first;
  moment.view.time = moment.frame.time;
  scaler_.Scale(moment.frame, moment.view.thumbnail);
  whole_.Fill(moment.view, first);
  if (first) {
    last_changed_.fill(moment.view.time);
    light_settles_ = {};
    relit_ = false;
  }
  NoteSteadiness(moment);

  const size_t count =
      fine && moment.frame.DisplaySize().height >= kMinFineRows ? vision::kQuarters.size() : 0;
  const bool newly_fine = count > quarters_.size();
  quarters_.resize(count);
  moment.quarters.resize(count);
  if (count == 0) return;
  if (newly_fine) fine_picture_ = {2 * vision::kThumbnailWidth, 2 * vision::kThumbnailHeight};
  fine_scaler_.Scale(moment.frame, fine_picture_);
  for (size_t i = 0; i < count; ++i) {
    vision::View& view = moment.quarters[i];
    view.time = moment.view.time;
    CutQuarter(fine_picture_, i, view.thumbnail);
    quarters_[i].Fill(view, first || newly_fine);
  }
}

void Preprocessor::NoteSteadiness(AnalysedFrame& moment) {
  const vision::View& view = moment.view;
  const vision::CellScores changes = vision::CellDifferences(view.thumbnail, whole_.previous());
  if (vision::LightChange(view.thumbnail, whole_.previous()) > kSuddenLightChange) {
    light_settles_ = view.time + kSteadyAfter;
    relit_ = true;
  }
  for (int cell = 0; cell < vision::kCellCount; ++cell) {
    if (changes[cell] > kNoiseLevels) last_changed_[cell] = view.time;
    moment.stable[cell] = view.time - last_changed_[cell] >= kSteadyAfter;
  }
}

void Preprocessor::Update(const AnalysedFrame& moment, const vision::CellMask& held) {
  const bool ordinary = !first_ && !LightChanging(moment.view.time);
  whole_.Update(moment.view, held, ordinary);
  for (size_t i = 0; i < quarters_.size(); ++i) {
    quarters_[i].Update(moment.quarters[i], CellsInQuarter(held, i), ordinary);
  }
}

void Preprocessor::ReplaceCells(const AnalysedFrame& moment, const vision::CellMask& cells) {
  whole_.ReplaceCells(moment.view, cells);
  for (size_t i = 0; i < std::min(quarters_.size(), moment.quarters.size()); ++i) {
    quarters_[i].ReplaceCells(moment.quarters[i], CellsInQuarter(cells, i));
  }
}

// Someone who moves by a pixel a second is steady from frame to frame, and would be taken into the
// background a slice at a time. So what stands out must be the same a second later too.
vision::CellMask Preprocessor::StableCells(const AnalysedFrame& moment) {
  const vision::View& view = moment.view;
  vision::CellMask unsettled = view.fired | moment.changed;
  if (std::chrono::abs(view.time - landmark_time_) >= kCreepingShows) {
    unsettled &=
        vision::FiredCells(vision::CellDifferences(view.thumbnail, landmark_), kNoiseLevels / 2);
    landmark_ = view.thumbnail;
    landmark_time_ = view.time;
  }
  return moment.stable & ~vision::Dilate(unsettled);
}

// After a change of light the old background is of no use anywhere: not in leaves, which are never
// steady, and not behind a subject.
bool Preprocessor::ResetAfterLightChange(const AnalysedFrame& moment) {
  if (!relit_ || LightChanging(moment.view.time)) return false;
  relit_ = false;
  ReplaceCells(moment, ~vision::CellMask());
  return true;
}

}  // namespace eyelid::pipeline
