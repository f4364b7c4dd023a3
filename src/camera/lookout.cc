#include "camera/lookout.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/zones.h"
#include "track/resemblance.h"

namespace eyelid {
namespace {

// With this much of the view unlike the background, the gate has never seen the like and cannot
// be trusted to fire.
constexpr float kUpheavalLevels = 40;
constexpr size_t kUpheavalCells = kCellCount / 2;

// A lorry or a gust can hide the view for a moment, so it is new only after several checks.
constexpr Time kViewCheckInterval = 2s;
constexpr int kChecksForNewView = 3;

// Enough pictures to rank by in steps of 1%, and few enough to follow the hour and the weather.
constexpr size_t kMostRanked = 128;
constexpr size_t kLeastRanked = 16;
// The light in pictures comes and goes, so a view is new only after this many unfamiliar ones.
constexpr int kPicturesForNewView = 16;

bool UsesMotion(GateMode mode) { return mode == GateMode::kMotion || mode == GateMode::kFrigate; }
bool UsesNetwork(GateMode mode) {
  return mode == GateMode::kLearned || mode == GateMode::kPublished;
}

}  // namespace

Lookout::Lookout(const CameraOptions& options)
    : mode_(options.gate), footholds_(options.footholds) {
  if (!UsesNetwork(mode_)) gate_.doubt = Doubt::kNone;
  blobs_.reserve(kMostBlobs);
  specks_.reserve(kMostBlobs);
}

void Lookout::Take(GateUpdate update) {
  if (update.version <= version_) return;
  version_ = update.version;
  footholds_ = update.footholds.value_or(footholds_);
  if (!UsesNetwork(mode_)) return;
  gate_ = std::move(update.gate);
  if (gate_.doubt == Doubt::kUntrained) {
    network_.reset();
    return;
  }
  const bool retrained = !network_ || network_->weights() != gate_.weights;
  try {
    if (retrained) network_.emplace(gate_.weights);
    if (!std::isfinite(gate_.threshold + gate_.faint_threshold + gate_.least_share)) {
      throw std::invalid_argument("a threshold is not a number");
    }
  } catch (const std::invalid_argument&) {
    network_.reset();
    gate_.doubt = Doubt::kDamaged;
    return;
  }
  if (strange_checks_ > 0) next_view_check_ = Time{};
  if (!retrained) return;
  for (Ranked& picture : recent_) picture.score = BestWithinReach(network_->Score(picture.view));
}

void Lookout::BeginClip(bool second_pass) {
  least_blob_area_px_ = second_pass ? kSpeckAreaPx : kSubjectAreaPx;
  motion_.Reset();
  next_view_check_ = {};
  strange_checks_ = 0;
}

void Lookout::DetectMotion(Moment& moment) {
  const Size size = moment.frame.DisplaySize();
  const int columns = std::max(1, MotionDetector::kRows * size.width / size.height);
  if (motion_picture_.width != columns) motion_picture_ = {columns, MotionDetector::kRows};
  motion_scaler_.Scale(moment.frame, motion_picture_);
  moment.view.fired = motion_.Detect(motion_picture_);
  moment.score = static_cast<float>(moment.view.fired.count());
}

float Lookout::BestWithinReach(const CellScores& logits) const {
  const Cells fired = Fired(logits, gate_.faint_threshold);
  return Highest(logits, WithinReach(fired, footholds_) | ~fired);
}

void Lookout::FindChanges(Moment& moment, const Activations& input) {
  const auto outside = [&](const Blob& blob) { return WithinReach(blob.cells, footholds_).none(); };
  FindBlobs(moment.view, input, least_blob_area_px_, blobs_);
  std::erase_if(blobs_, outside);
  for (const Blob& blob : blobs_) moment.changed |= blob.cells;
  FindSpecks(moment.view, input, specks_);
  std::erase_if(specks_, [&](const Blob& speck) {
    return outside(speck) || (speck.cells & moment.changed).any();
  });
}

void Lookout::RunNetwork(Moment& moment) {
  Network& network = network_.value();
  CellScores logits = network.Score(moment.view);
  if (gate_.doubt != Doubt::kNone || strange_checks_ > 0) changed_ = ChangedCells(network.input());
  if (mode_ == GateMode::kLearned) FindChanges(moment, network.input());
  for (size_t i = 0; i < moment.quarters.size(); ++i) {
    const CellScores scores = network.Score(moment.quarters[i]);
    moment.quarters[i].fired = Fired(scores, gate_.faint_threshold);
    MergeQuarter(scores, i, logits);
  }
  moment.view.fired = Fired(logits, gate_.faint_threshold);
  moment.score = BestWithinReach(logits);
  logits_ = logits;
}

std::optional<CellScores> Lookout::Heat() const {
  constexpr float kLogitsPerStep = 3;  // Shows cells that are near firing, too.
  if (!network_) return std::nullopt;
  CellScores heat{};
  std::ranges::transform(logits_, heat.begin(), [&](float logit) {
    return 1 / (1 + std::exp((gate_.faint_threshold - logit) / kLogitsPerStep));
  });
  return heat;
}

void Lookout::FallBackOnChange(Moment& moment, Situation& situation) {
  if (network_ || UsesMotion(mode_)) return;
  if (!input_) input_ = BlankInput();
  EncodeInput(moment.view, *input_);
  situation.fired = WithinReach(ChangedCells(*input_), footholds_);
  moment.score = static_cast<float>(situation.fired.count());
}

void Lookout::Clear(Moment& moment) {
  moment.view.fired.reset();
  for (View& quarter : moment.quarters) quarter.fired.reset();
  moment.changed.reset();
  moment.score = 0;
  blobs_.clear();
  specks_.clear();
}

Situation Lookout::PassFrame(Moment& moment) {
  Clear(moment);
  return {.time = moment.view.time, .must_send = true, .doubt = Doubt::kNone};
}

Situation Lookout::Examine(Moment& moment) {
  Clear(moment);
  if (UsesMotion(mode_)) DetectMotion(moment);
  if (network_) RunNetwork(moment);
  const Cells fired = WithinReach(moment.view.fired, footholds_);
  return {.time = moment.view.time,
          .doubt = gate_.doubt,
          .fired = fired,
          .faint = network_ && fired.any() && moment.score <= gate_.threshold};
}

void Lookout::CheckView(const Image& thumbnail) {
  const bool known =
      gate_.views.empty() || std::ranges::any_of(gate_.views, [&](const Image& learned) {
        return SamePlace(thumbnail, learned);
      });
  strange_checks_ = known ? 0 : strange_checks_ + 1;
}

Situation Lookout::ExamineFrame(Moment& moment, bool subject_in_view) {
  const View& view = moment.view;
  if (!subject_in_view && view.time >= next_view_check_) {
    CheckView(view.thumbnail);
    next_view_check_ =
        view.time + (strange_checks_ == 0 ? kViewCheckInterval : kViewCheckInterval / 2);
  }
  Situation situation = Examine(moment);
  if (!network_ || mode_ != GateMode::kLearned) return situation;

  if (situation.doubt == Doubt::kNone && strange_checks_ >= kChecksForNewView) {
    situation.doubt = Doubt::kNewView;
  }
  if (situation.doubt != Doubt::kNone && situation.fired.none()) {
    situation.fired = WithinReach(changed_, footholds_);
    situation.faint = situation.fired.any();
  } else if (view.fired.none()) {
    const Cells upheaval = Fired(CellDifferences(view.thumbnail, view.background), kUpheavalLevels);
    if (upheaval.count() > kUpheavalCells) situation.fired = WithinReach(upheaval, footholds_);
  }
  return situation;
}

Situation Lookout::ExaminePicture(Moment& moment, int64_t number) {
  Situation situation = Examine(moment);
  if (mode_ != GateMode::kLearned) return situation;
  Unrank(number);
  if (network_ && recent_.size() >= kLeastRanked) {
    const auto higher = std::ranges::count_if(
        recent_, [&](const Ranked& other) { return other.score > moment.score; });
    situation.rank = situation.fired.any()
                         ? 0
                         : static_cast<float>(higher) / static_cast<float>(recent_.size() + 1);
    situation.least_share = gate_.least_share;
  }
  CheckView(moment.view.background);
  if (situation.doubt == Doubt::kNone &&
      (!situation.rank || strange_checks_ >= kPicturesForNewView ||
       !SamePlace(moment.view.thumbnail, moment.view.background))) {
    situation.doubt = Doubt::kNewView;
  }
  recent_.push_back({.number = number, .view = moment.view, .score = moment.score});
  if (recent_.size() > kMostRanked) recent_.pop_front();
  return situation;
}

void Lookout::Unrank(int64_t number) {
  std::erase_if(recent_, [&](const Ranked& picture) { return picture.number == number; });
}

}  // namespace eyelid
