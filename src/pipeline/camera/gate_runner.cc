#include "pipeline/camera/gate_runner.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "vision/track/correlation.h"
#include "vision/types/zones.h"

namespace eyelid::pipeline {
namespace {

// When this much of the view differs from the background, the frame is unlike any that the gate was
// trained on, and the gate cannot be trusted to fire.
constexpr float kGlobalChangeLevels = 40;
constexpr size_t kGlobalChangeCells = vision::kCellCount / 2;

// A lorry or a gust can hide the view for a moment, so it is new only after several checks.
constexpr Time kViewCheckInterval = 2s;
constexpr int kChecksForNewView = 3;

// These are enough pictures to rank in steps of 1%, and few enough to keep up with the time of day
// and the weather.
constexpr size_t kMaxRanked = 128;
constexpr size_t kMinRanked = 16;
// The light in pictures comes and goes, so a view is new only after this many unfamiliar ones.
constexpr int kPicturesForNewView = 16;

}  // namespace

GateRunner::GateRunner(const CameraOptions& options)
    : mode_(options.gate), safeguards_(options.HasSafeguards()), zone_mask_(options.zone_mask) {
  if (mode_ != GateMode::kLearned) gate_.fail_open = FailOpenReason::kNone;
  blobs_.reserve(vision::kMaxBlobs);
  small_blobs_.reserve(vision::kMaxBlobs);
}

void GateRunner::SetGate(GateUpdate update) {
  if (update.version <= version_) return;
  version_ = update.version;
  zone_mask_ = update.zone_mask.value_or(zone_mask_);
  if (mode_ != GateMode::kLearned) return;
  gate_ = std::move(update.gate);
  if (gate_.fail_open == FailOpenReason::kUntrained) {
    network_.reset();
    return;
  }
  const bool retrained = !network_ || network_->weights() != gate_.weights;
  try {
    if (retrained) network_.emplace(gate_.weights);
    if (!std::isfinite(gate_.threshold + gate_.weak_threshold + gate_.min_send_share)) {
      throw std::invalid_argument("a threshold is not a number");
    }
  } catch (const std::invalid_argument&) {
    network_.reset();
    gate_.fail_open = FailOpenReason::kDamaged;
    return;
  }
  if (unfamiliar_checks_ > 0) next_view_check_ = Time{};
  if (!retrained) return;
  for (Ranked& picture : recent_) picture.score = MaxScoreNearZones(network_->Score(picture.view));
}

void GateRunner::BeginClip(bool second_pass) {
  min_blob_area_px_ = second_pass ? vision::kSmallBlobAreaPx : vision::kSubjectAreaPx;
  motion_.Reset();
  next_view_check_ = {};
  unfamiliar_checks_ = 0;
}

void GateRunner::DetectMotion(AnalysedFrame& analysed) {
  const video::Size size = analysed.frame.DisplaySize();
  const int columns = std::max(1, vision::MotionDetector::kRows * size.width / size.height);
  if (motion_picture_.width != columns) motion_picture_ = {columns, vision::MotionDetector::kRows};
  motion_scaler_.Scale(analysed.frame, motion_picture_);
  analysed.view.fired = motion_.Detect(motion_picture_);
  analysed.score = static_cast<float>(analysed.view.fired.count());
}

float GateRunner::MaxScoreNearZones(const vision::CellScores& logits) const {
  const vision::CellMask fired = vision::FiredCells(logits, gate_.weak_threshold);
  return vision::MaxScore(logits, vision::CellsNearZones(fired, zone_mask_) | ~fired);
}

void GateRunner::FindChanges(AnalysedFrame& analysed, const vision::Activations& input) {
  const auto outside = [&](const vision::Blob& blob) {
    return vision::CellsNearZones(blob.cells, zone_mask_).none();
  };
  vision::FindBlobs(analysed.view, input, min_blob_area_px_, blobs_);
  std::erase_if(blobs_, outside);
  for (const vision::Blob& blob : blobs_) analysed.changed |= blob.cells;
  vision::FindSmallBlobs(analysed.view, input, small_blobs_);
  std::erase_if(small_blobs_, [&](const vision::Blob& small_blob) {
    return outside(small_blob) || (small_blob.cells & analysed.changed).any();
  });
}

void GateRunner::RunNetwork(AnalysedFrame& analysed) {
  vision::Network& network = network_.value();
  vision::CellScores logits = network.Score(analysed.view);
  if (gate_.fail_open != FailOpenReason::kNone || unfamiliar_checks_ > 0)
    changed_ = vision::ChangedCells(network.input());
  if (safeguards_) FindChanges(analysed, network.input());
  for (size_t i = 0; i < analysed.quarters.size(); ++i) {
    const vision::CellScores scores = network.Score(analysed.quarters[i]);
    analysed.quarters[i].fired = vision::FiredCells(scores, gate_.weak_threshold);
    MergeQuarter(scores, i, logits);
  }
  analysed.view.fired = vision::FiredCells(logits, gate_.weak_threshold);
  analysed.score = MaxScoreNearZones(logits);
  logits_ = logits;
}

std::optional<vision::CellScores> GateRunner::Heatmap() const {
  constexpr float kLogitsPerStep = 3;  // This soft scale also shows cells that are close to firing.
  if (!network_) return std::nullopt;
  vision::CellScores heatmap{};
  std::ranges::transform(logits_, heatmap.begin(), [&](float logit) {
    return 1 / (1 + std::exp((gate_.weak_threshold - logit) / kLogitsPerStep));
  });
  return heatmap;
}

void GateRunner::FallBackOnChange(AnalysedFrame& analysed, FrameState& state) {
  if (network_ || mode_ == GateMode::kMotion) return;
  if (!input_) input_ = vision::BlankInput();
  vision::EncodeInput(analysed.view, *input_);
  state.fired = vision::CellsNearZones(vision::ChangedCells(*input_), zone_mask_);
  analysed.score = static_cast<float>(state.fired.count());
}

void GateRunner::Clear(AnalysedFrame& analysed) {
  analysed.view.fired.reset();
  for (vision::View& quarter : analysed.quarters) quarter.fired.reset();
  analysed.changed.reset();
  analysed.score = 0;
  blobs_.clear();
  small_blobs_.clear();
}

FrameState GateRunner::PassFrame(AnalysedFrame& analysed) {
  Clear(analysed);
  return {.time = analysed.view.time, .must_send = true, .fail_open = FailOpenReason::kNone};
}

FrameState GateRunner::Score(AnalysedFrame& analysed) {
  Clear(analysed);
  if (mode_ == GateMode::kMotion) DetectMotion(analysed);
  if (network_) RunNetwork(analysed);
  const vision::CellMask fired = vision::CellsNearZones(analysed.view.fired, zone_mask_);
  return {.time = analysed.view.time,
          .fail_open = gate_.fail_open,
          .fired = fired,
          .weak = network_ && fired.any() && analysed.score <= gate_.threshold};
}

void GateRunner::CheckView(const Image& thumbnail) {
  const bool known =
      gate_.views.empty() || std::ranges::any_of(gate_.views, [&](const Image& learned) {
        return vision::SamePlace(thumbnail, learned);
      });
  unfamiliar_checks_ = known ? 0 : unfamiliar_checks_ + 1;
}

FrameState GateRunner::ScoreFrame(AnalysedFrame& analysed, bool subject_in_view) {
  const vision::View& view = analysed.view;
  if (!subject_in_view && view.time >= next_view_check_) {
    CheckView(view.thumbnail);
    next_view_check_ =
        view.time + (unfamiliar_checks_ == 0 ? kViewCheckInterval : kViewCheckInterval / 2);
  }
  FrameState state = Score(analysed);
  if (!network_ || !safeguards_) return state;

  if (state.fail_open == FailOpenReason::kNone && unfamiliar_checks_ >= kChecksForNewView) {
    state.fail_open = FailOpenReason::kNewView;
  }
  if (state.fail_open != FailOpenReason::kNone && state.fired.none()) {
    state.fired = vision::CellsNearZones(changed_, zone_mask_);
    state.weak = state.fired.any();
  } else if (view.fired.none()) {
    const vision::CellMask global_change = vision::FiredCells(
        vision::CellDifferences(view.thumbnail, view.background), kGlobalChangeLevels);
    if (global_change.count() > kGlobalChangeCells)
      state.fired = vision::CellsNearZones(global_change, zone_mask_);
  }
  return state;
}

FrameState GateRunner::ScorePicture(AnalysedFrame& analysed, int64_t number) {
  FrameState state = Score(analysed);
  if (!safeguards_) return state;
  RemoveFromRanking(number);
  if (network_ && recent_.size() >= kMinRanked) {
    const auto higher = std::ranges::count_if(
        recent_, [&](const Ranked& other) { return other.score > analysed.score; });
    state.rank =
        state.fired.any() ? 0 : static_cast<float>(higher) / static_cast<float>(recent_.size() + 1);
    state.min_send_share = gate_.min_send_share;
  }
  CheckView(analysed.view.background);
  if (state.fail_open == FailOpenReason::kNone &&
      (!state.rank || unfamiliar_checks_ >= kPicturesForNewView ||
       !vision::SamePlace(analysed.view.thumbnail, analysed.view.background))) {
    state.fail_open = FailOpenReason::kNewView;
  }
  recent_.push_back({.number = number, .view = analysed.view, .score = analysed.score});
  if (recent_.size() > kMaxRanked) recent_.pop_front();
  return state;
}

void GateRunner::RemoveFromRanking(int64_t number) {
  std::erase_if(recent_, [&](const Ranked& picture) { return picture.number == number; });
}

}  // namespace eyelid::pipeline
