#include "pipeline/learn/picture_learner.h"

#include <algorithm>
#include <cmath>

#include "pipeline/learn/calibration.h"
#include "vision/track/correlation.h"

namespace eyelid::pipeline {
namespace {

// No two pictures are alike, so training needs more of them than of frames. They take 82 MB.
constexpr size_t kPictureCapacity = 768;
constexpr int64_t kFirstPictures = 48;
// Training is worth its time again once the responses have grown by this share, or by this many.
constexpr double kGrowthToRetrain = 0.6;
constexpr int64_t kMaxResponsesToRetrain = 600;
constexpr int kSteps = 200;
constexpr int kFailOpenPictures = 8;
// Training a large gate to distil from costs as much as 40 teacher calls, so it is tried only once
// in this many responses.
constexpr int64_t kResponsesPerDistilling = 1500;
constexpr int kLargeGateSteps = 300;

constexpr int kGroupsPerHeldOut = 5;
constexpr int kQuietGroupSize = 4;
constexpr int kMaxHeldOutPerRun = 4;
constexpr int kMaxUntrainedRun = 32;
constexpr size_t kMaxRuns = 300;
constexpr size_t kMaxPictureViews = 16;

// This is the noise of so small a validation set. Within it the newer gate wins, since it has seen
// more.
constexpr double kAucSlack = 0.02;
constexpr double kMinAucGain = 0.01;

bool Prefer(const vision::Validation& candidate, const vision::Validation& best, bool in_use) {
  // Pasted subjects show only against a background, so they cannot choose between candidates.
  const std::optional<double> ours = AucForPictures(candidate, in_use);
  const std::optional<double> theirs = AucForPictures(best, in_use);
  if (!ours || !theirs) return in_use;
  return *ours >= *theirs + (in_use ? -kAucSlack : kMinAucGain);
}

}  // namespace

PictureLearner::PictureLearner(const LearnerOptions& options, LearnerState state)
    : recall_(options.recall),
      progress_(state.progress),
      runs_(state.runs),
      learned_views_(state.views),
      views_(state.views),
      trainer_(options, kPictureCapacity, state) {}

std::optional<Gate> PictureLearner::gate() const {
  const std::optional<vision::Network>& network = trainer_.network();
  if (!network) return std::nullopt;
  const vision::Validation& validation = trainer_.validation();
  // Real subjects set `min_send_share`, not the threshold. Once there are some, a gate that suits
  // them may score pasted ones badly, and must not be made to pass everything for their sake.
  float threshold =
      validation.pasted.empty() ? kMinThreshold : vision::ThresholdFor(validation.pasted, recall_);
  if (!runs_.empty()) threshold = std::max(threshold, 0.0F);
  Gate gate{.weights = network->weights(),
            .threshold = threshold,
            .weak_threshold = threshold,
            .min_send_share = ShareToSend(runs_, recall_),
            .views = learned_views_};
  if (fail_open_responses_left_ > 0) gate.fail_open = FailOpenReason::kAuditMiss;
  // A gate that must send this large a share ranks no better than chance.
  if (gate.min_send_share >= recall_) gate.fail_open = FailOpenReason::kLowRecall;
  return gate;
}

void PictureLearner::UpdateRuns(const Observation& observation, bool seen_before) {
  const bool beside = observation.reason == SendReason::kNeighbour;
  in_run_ = in_run_ && beside;
  if (!observation.AnyFound()) return;
  if (!in_run_) {
    if (runs_.size() == kMaxRuns) runs_.erase(runs_.begin());
    runs_.push_back({.by_audit = observation.reason == SendReason::kAudit});
    in_run_ = true;
    run_trained_on_ = false;
    ++progress_.visits;
  }
  PictureRun& run = runs_.back();
  ++run.length;
  // A second pass ranks by a later gate and sends only what that gate scores highly, so its ranks
  // are biased.
  if (seen_before || observation.reason == SendReason::kSecondPass) run_trained_on_ = true;
  if (!observation.rank || run_trained_on_) return;
  run.rank = std::min(run.rank.value_or(1), *observation.rank);
}

void PictureLearner::AssignSplit(const Observation& observation, vision::Example& example) {
  const bool first_of_run = example.occupied() && runs_.back().length == 1;
  if (first_of_run || (!in_run_ && group_size_ >= kQuietGroupSize)) {
    ++progress_.groups;
    group_size_ = 0;
  }
  example.group = progress_.groups;
  example.weight = static_cast<float>(1 / observation.probability);
  ++group_size_;
  // The first subjects are too scarce to hold out.
  const bool scarce = example.occupied() && progress_.visits < kGroupsPerHeldOut;
  if (scarce || group_size_ > kMaxUntrainedRun) {
    trainer_.buffer().Release(example.group);
  } else if (example.group % kGroupsPerHeldOut == 0) {
    example.split =
        group_size_ <= kMaxHeldOutPerRun ? vision::Split::kHeldOut : vision::Split::kWithheld;
  }
}

bool PictureLearner::WantsToTrain() const {
  // A run's ranks show what a gate can do only until it has been trained on a part of that run.
  if (in_run_ && runs_.back().length < kMaxUntrainedRun) return false;
  if (unfamiliar_responses_ >= kFirstPictures) return true;
  const int64_t known = progress_.responses_at_training;
  int64_t wait = std::clamp(static_cast<int64_t>(kGrowthToRetrain * static_cast<double>(known)),
                            kFirstPictures, kMaxResponsesToRetrain);
  if (progress_.pending_fault != FailOpenReason::kNone && fail_open_responses_left_ == 0)
    wait = wait * 2 / 3;
  return progress_.answers - known >= wait;
}

void PictureLearner::Train() {
  const bool distil =
      progress_.answers - progress_.responses_at_distilling >= kResponsesPerDistilling &&
      AucForPictures(trainer_.validation(), false);
  trainer_.Train(kSteps, Prefer, distil ? kLargeGateSteps : 0);
  if (distil) progress_.responses_at_distilling = progress_.answers;
  ++progress_.trainings;
  progress_.responses_at_training = progress_.answers;
  run_trained_on_ = true;
  // For pictures, a higher `min_send_share` goes on making up for a miss.
  progress_.pending_fault = FailOpenReason::kNone;
  learned_views_ = views_;
  // If every view has been unfamiliar, the camera has been moved since it was last scanned, and the
  // ranks from then say nothing.
  if (unfamiliar_responses_ == responses_since_start_) {
    for (PictureRun& run : runs_) run.rank.reset();
  }
  unfamiliar_responses_ = 0;
}

std::optional<Gate> PictureLearner::Learn(const Sample& sample) {
  const Observation& observation = sample.observation;
  vision::Example example = vision::Example::OfPicture(sample.view, observation.findings);
  const bool was_in_run = in_run_;
  UpdateRuns(observation, trainer_.buffer().FindDuplicate(*sample.view) != nullptr);
  AssignSplit(observation, example);
  const Image& view = example.view->background;
  if (std::ranges::none_of(views_,
                           [&](const Image& known) { return vision::SamePlace(view, known); })) {
    views_.insert(views_.begin(), view);
    views_.resize(std::min(views_.size(), kMaxPictureViews));
  }
  trainer_.Add(std::move(example));
  ++progress_.answers;
  ++responses_since_start_;
  unfamiliar_responses_ =
      observation.fail_open == FailOpenReason::kNewView ? unfamiliar_responses_ + 1 : 0;

  bool changed = was_in_run || in_run_ || fail_open_responses_left_ > 0;
  fail_open_responses_left_ = std::max(0, fail_open_responses_left_ - 1);
  if (observation.IsMiss()) {
    progress_.pending_fault = FailOpenReason::kAuditMiss;
    fail_open_responses_left_ = kFailOpenPictures;
  }
  if (WantsToTrain()) {
    Train();
    changed = true;
  }
  return changed ? gate() : std::nullopt;
}

std::optional<Gate> PictureLearner::RetrainOnMisses() {
  fail_open_responses_left_ = 0;
  if (progress_.pending_fault != FailOpenReason::kNone) Train();
  return gate();
}

std::optional<LearnerState> PictureLearner::SaveState() const {
  LearnerState state = trainer_.SaveState();
  state.views = trainer_.network() ? learned_views_ : views_;
  state.runs = runs_;
  state.progress = progress_;
  return state;
}

}  // namespace eyelid::pipeline
