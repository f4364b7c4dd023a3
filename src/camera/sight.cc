#include "camera/sight.h"

#include "gate/input.h"

namespace eyelid {
namespace {

// A cell is steady once it has changed by less than noise between frames for a while.
constexpr float kNoiseLevels = 3;
constexpr Time kSteadyAfter = 600ms;
constexpr Time kCreepingShows = 900ms;
// Daylight and flicker stay under this from one frame to the next; a switch does not.
constexpr float kSuddenLightChange = 0.04F;
// A frame with fewer rows has little more to show in its quarters.
constexpr int kLeastFineRows = 3 * kThumbnailHeight / 2;

}  // namespace

void Sight::See(Moment& moment, bool first, bool fine) {
  first_ = first;
  moment.view.time = moment.frame.time;
  scaler_.Scale(moment.frame, moment.view.thumbnail);
  whole_.Complete(moment.view, first);
  if (first) {
    last_changed_.fill(moment.view.time);
    light_settles_ = {};
    relit_ = false;
  }
  NoteSteadiness(moment);

  const size_t count =
      fine && moment.frame.DisplaySize().height >= kLeastFineRows ? kQuarters.size() : 0;
  const bool newly_fine = count > quarters_.size();
  quarters_.resize(count);
  moment.quarters.resize(count);
  if (count == 0) return;
  if (newly_fine) fine_picture_ = {2 * kThumbnailWidth, 2 * kThumbnailHeight};
  fine_scaler_.Scale(moment.frame, fine_picture_);
  for (size_t i = 0; i < count; ++i) {
    View& view = moment.quarters[i];
    view.time = moment.view.time;
    CutQuarter(fine_picture_, i, view.thumbnail);
    quarters_[i].Complete(view, first || newly_fine);
  }
}

void Sight::NoteSteadiness(Moment& moment) {
  const View& view = moment.view;
  const CellScores changes = CellDifferences(view.thumbnail, whole_.previous());
  if (LightChange(view.thumbnail, whole_.previous()) > kSuddenLightChange) {
    light_settles_ = view.time + kSteadyAfter;
    relit_ = true;
  }
  for (int cell = 0; cell < kCellCount; ++cell) {
    if (changes[cell] > kNoiseLevels) last_changed_[cell] = view.time;
    moment.steady[cell] = view.time - last_changed_[cell] >= kSteadyAfter;
  }
}

void Sight::Learn(const Moment& moment, const Cells& held) {
  const bool ordinary = !first_ && !LightChanging(moment.view.time);
  whole_.Learn(moment.view, held, ordinary);
  for (size_t i = 0; i < quarters_.size(); ++i) {
    quarters_[i].Learn(moment.quarters[i], CellsInQuarter(held, i), ordinary);
  }
}

void Sight::Absorb(const Moment& moment, const Cells& cells) {
  whole_.Absorb(moment.view, cells);
  for (size_t i = 0; i < std::min(quarters_.size(), moment.quarters.size()); ++i) {
    quarters_[i].Absorb(moment.quarters[i], CellsInQuarter(cells, i));
  }
}

// Someone who moves by a pixel a second is steady from frame to frame, and would be taken into the
// background a slice at a time. So what stands out must be the same a second later too.
Cells Sight::Settled(const Moment& moment) {
  const View& view = moment.view;
  Cells unsettled = view.fired | moment.changed;
  if (std::chrono::abs(view.time - landmark_time_) >= kCreepingShows) {
    unsettled &= Fired(CellDifferences(view.thumbnail, landmark_), kNoiseLevels / 2);
    landmark_ = view.thumbnail;
    landmark_time_ = view.time;
  }
  return moment.steady & ~Widened(unsettled);
}

// After a change of light the old background is of no use anywhere: not in leaves, which are never
// steady, and not behind a subject.
bool Sight::AbsorbNewLight(const Moment& moment) {
  if (!relit_ || LightChanging(moment.view.time)) return false;
  relit_ = false;
  Absorb(moment, ~Cells());
  return true;
}

}  // namespace eyelid
