#include "pipeline/learn/picture_learner.h"

#include <algorithm>
#include <cmath>

#include "pipeline/learn/calibration.h"
#include "vision/track/correlation.h"

namespace eyelid::pipeline {
namespace {

// No two pictures are alike, so it takes more of them than of frames. 82 MB.
constexpr size_t kPictureCapacity = 768;
constexpr int64_t kFirstPictures = 48;
// Training is worth its time again once the answers have grown by this share, or by this many.
constexpr double kGrowthToRetrain = 0.6;
constexpr int64_t kMaxAnswersToRetrain = 600;
constexpr int kSteps = 200;
constexpr int kPhasePictures = 8;
// A mentor costs as much as 40 teacher calls, so it is tried once for each of these.
constexpr int64_t kAnswersPerDistilling = 1500;
constexpr int kMentorSteps = 300;

constexpr int kGroupsPerHeldOut = 5;
constexpr int kQuietGroupSize = 4;
constexpr int kMaxHeldOutPerRun = 4;
constexpr int kLongestUntrainedRun = 32;
constexpr size_t kMaxRuns = 300;
constexpr size_t kMaxPictureViews = 16;

// The noise of so small an exam. Within it the newer gate wins, since it has seen more.
constexpr double kMeritSlack = 0.02;
constexpr double kMinMeritGain = 0.01;

bool Prefer(const vision::Validation& candidate, const vision::Validation& best, bool in_use) {
  // Pasted subjects show only against a background, so they cannot choose between candidates.
  const std::optional<double> ours = AucForPictures(candidate, in_use);
  const std::optional<double> theirs = AucForPictures(best, in_use);
  if (!ours || !theirs) return in_use;
  return *ours >= *theirs + (in_use ? -kMeritSlack : kMinMeritGain);
}

}  // namespace

PictureLearner::PictureLearner(const LearnerOptions& options, LearnerState memory)
    : recall_(options.recall),
      progress_(memory.progress),
      runs_(memory.runs),
      learned_views_(memory.views),
      views_(memory.views),
      trainer_(options, kPictureCapacity, memory) {}

std::optional<Gate> PictureLearner::gate() const {
  const std::optional<vision::Network>& network = trainer_.network();
  if (!network) return std::nullopt;
  const vision::Validation& validation = trainer_.validation();
  // Real subjects speak through the share. Once there are some, a gate that is fit for them may
  // score pasted ones anyhow, and must not be made to pass everything for their sake.
  float threshold = validation.pasted.empty() ? kLowestThreshold
                                              : vision::ThresholdFor(validation.pasted, recall_);
  if (!runs_.empty()) threshold = std::max(threshold, 0.0F);
  Gate gate{.weights = network->weights(),
            .threshold = threshold,
            .weak_threshold = threshold,
            .min_send_share = ShareToSend(runs_, recall_),
            .views = learned_views_};
  if (phase_answers_left_ > 0) gate.fail_open = FailOpenReason::kAuditMiss;
  if (gate.min_send_share >= recall_)
    gate.fail_open = FailOpenReason::kLowRecall;  // No better than chance.
  return gate;
}

void PictureLearner::NoteRun(const Observation& observation, bool seen_before) {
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
  // A second pass ranks by a later gate, and sends only what that one likes.
  if (seen_before || observation.reason == SendReason::kSecondPass) run_trained_on_ = true;
  if (!observation.rank || run_trained_on_) return;
  run.rank = std::min(run.rank.value_or(1), *observation.rank);
}

void PictureLearner::Assign(const Observation& observation, vision::Example& example) {
  const bool first_of_run = example.occupied() && runs_.back().length == 1;
  if (first_of_run || (!in_run_ && group_size_ >= kQuietGroupSize)) {
    ++progress_.groups;
    group_size_ = 0;
  }
  example.group = progress_.groups;
  example.weight = static_cast<float>(1 / observation.probability);
  ++group_size_;
  // The first subjects are too precious to hold out.
  const bool precious = example.occupied() && progress_.visits < kGroupsPerHeldOut;
  if (precious || group_size_ > kLongestUntrainedRun) {
    trainer_.buffer().Release(example.group);
  } else if (example.group % kGroupsPerHeldOut == 0) {
    example.split =
        group_size_ <= kMaxHeldOutPerRun ? vision::Split::kHeldOut : vision::Split::kWithheld;
  }
}

bool PictureLearner::WantsToTrain() const {
  // A run's ranks show what a gate can do only until it has been trained on a part of that run.
  if (in_run_ && runs_.back().length < kLongestUntrainedRun) return false;
  if (strange_answers_ >= kFirstPictures) return true;
  const int64_t known = progress_.answers_at_training;
  int64_t wait = std::clamp(static_cast<int64_t>(kGrowthToRetrain * static_cast<double>(known)),
                            kFirstPictures, kMaxAnswersToRetrain);
  if (progress_.pending_fault != FailOpenReason::kNone && phase_answers_left_ == 0)
    wait = wait * 2 / 3;
  return progress_.answers - known >= wait;
}

void PictureLearner::Train() {
  const bool distil =
      progress_.answers - progress_.answers_at_distilling >= kAnswersPerDistilling &&
      AucForPictures(trainer_.validation(), false);
  trainer_.Train(kSteps, Prefer, distil ? kMentorSteps : 0);
  if (distil) progress_.answers_at_distilling = progress_.answers;
  ++progress_.trainings;
  progress_.answers_at_training = progress_.answers;
  run_trained_on_ = true;
  progress_.pending_fault =
      FailOpenReason::kNone;  // For pictures, the share goes on answering for a miss.
  learned_views_ = views_;
  // It has been moved since it was last scanned, so how it ranked subjects then says nothing.
  if (strange_answers_ == answers_since_start_) {
    for (PictureRun& run : runs_) run.rank.reset();
  }
  strange_answers_ = 0;
}

std::optional<Gate> PictureLearner::Learn(const Sample& lesson) {
  const Observation& observation = lesson.observation;
  vision::Example example = vision::Example::OfPicture(lesson.view, observation.findings);
  const bool was_in_run = in_run_;
  NoteRun(observation, trainer_.buffer().FindDuplicate(*lesson.view) != nullptr);
  Assign(observation, example);
  const Image& view = example.view->background;
  if (std::ranges::none_of(views_,
                           [&](const Image& known) { return vision::SamePlace(view, known); })) {
    views_.insert(views_.begin(), view);
    views_.resize(std::min(views_.size(), kMaxPictureViews));
  }
  trainer_.Add(std::move(example));
  ++progress_.answers;
  ++answers_since_start_;
  strange_answers_ = observation.fail_open == FailOpenReason::kNewView ? strange_answers_ + 1 : 0;

  bool changed = was_in_run || in_run_ || phase_answers_left_ > 0;
  phase_answers_left_ = std::max(0, phase_answers_left_ - 1);
  if (observation.IsMiss()) {
    progress_.pending_fault = FailOpenReason::kAuditMiss;
    phase_answers_left_ = kPhasePictures;
  }
  if (WantsToTrain()) {
    Train();
    changed = true;
  }
  return changed ? gate() : std::nullopt;
}

std::optional<Gate> PictureLearner::RetrainOnMisses() {
  phase_answers_left_ = 0;
  if (progress_.pending_fault != FailOpenReason::kNone) Train();
  return gate();
}

std::optional<LearnerState> PictureLearner::SaveState() const {
  LearnerState memory = trainer_.SaveState();
  memory.views = trainer_.network() ? learned_views_ : views_;
  memory.runs = runs_;
  memory.progress = progress_;
  return memory;
}

}  // namespace eyelid::pipeline
