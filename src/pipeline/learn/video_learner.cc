#include "pipeline/learn/video_learner.h"

#include <algorithm>
#include <array>
#include <utility>

#include "pipeline/learn/calibration.h"
#include "vision/track/correlation.h"

namespace eyelid::pipeline {
namespace {

constexpr size_t kCapacity = 256;  // The examples take 27 MB.
constexpr int kFirstResponses = 10;
constexpr int kFirstSteps = 200;
constexpr int kLaterSteps = 100;
// Early mistakes are quick to correct; later ones are more often the teacher's own.
constexpr std::array kDisagreementsToRetrain = {4, 8, 16, 32};
// A gate that is failing open is retrained after this many responses. The number doubles, a few
// times, while training does not help.
constexpr int kFailOpenResponses = 5;
constexpr int kMaxFailOpenDoublings = 6;

constexpr int kVisitsPerHeldOut = 3;
constexpr int kQuietGroupsPerHeldOut = 4;
constexpr Time kQuietGroupLength = 3s;
// A visit's first second, with room for a recheck that comes late.
constexpr Time kFirstSecond = 1300ms;
// A view that is never empty must not be held out for ever.
constexpr Time kMaxHeldOutLength = 30s;
// A single response may be the teacher's mistake, by which no gate should be judged.
constexpr int kMinVisitResponses = 2;
constexpr double kUsualVisitFrames = 25;

// These set how far below the threshold firing is weak, and how far a miss lowers both thresholds.
constexpr float kWeakLogits = 4;
constexpr float kOffsetPerMiss = 1.5F;
constexpr float kMaxThresholdOffset = 4.5F;
constexpr float kOffsetPerCleanAudit = 0.05F;

constexpr float kTinyHeight = 5.5F / vision::kThumbnailHeight;
constexpr int kTinyVisitsForQuarters = 2;
constexpr size_t kMaxViews = 8;  // This is enough for day, night and the light between them.

template <typename Boxed>
std::vector<Boxed> CropToWindow(const Box& window, const std::vector<Boxed>& things) {
  std::vector<Boxed> inside;
  for (Boxed thing : things) {
    thing.box = IntoWindow(Intersection(thing.box, window), window);
    if (thing.box.Area() > 0) inside.push_back(thing);
  }
  return inside;
}

}  // namespace

VideoLearner::VideoLearner(const LearnerOptions& options, LearnerState state)
    : recall_(options.recall),
      progress_(state.progress),
      learned_views_(state.views),
      views_(state.views),
      trainer_(options, kCapacity, state) {}

bool VideoLearner::uses_quarters() const { return progress_.tiny_visits >= kTinyVisitsForQuarters; }

FailOpenReason VideoLearner::fail_open() const {
  if (progress_.pending_fault != FailOpenReason::kNone) return progress_.pending_fault;
  return CalibrateForVideo(trainer_.validation(), recall_).low_recall ? FailOpenReason::kLowRecall
                                                                      : FailOpenReason::kNone;
}

std::optional<Gate> VideoLearner::gate() const {
  const std::optional<vision::Network>& network = trainer_.network();
  if (!network) return std::nullopt;
  const float calibrated = CalibrateForVideo(trainer_.validation(), recall_).threshold;
  const float threshold = std::max(calibrated - progress_.threshold_offset, kMinThreshold);
  return Gate{.weights = network->weights(),
              .threshold = threshold,
              .weak_threshold = std::min(threshold, std::max(threshold - kWeakLogits, 0.0F)),
              .use_quarters = uses_quarters(),
              .fail_open = fail_open(),
              .views = learned_views_};
}

bool VideoLearner::OnAudit(const Observation& observation, const vision::Example& example) {
  if (observation.reason != SendReason::kAudit) return false;
  if (!observation.IsMiss()) {
    const bool was_lowered = progress_.threshold_offset > 0;
    progress_.threshold_offset = std::max(0.0F, progress_.threshold_offset - kOffsetPerCleanAudit);
    return was_lowered;
  }
  progress_.pending_fault = FailOpenReason::kAuditMiss;
  // Negative examples of leaves and water elsewhere did not cause the miss, and would cost many
  // calls to learn again, so they are kept. All are kept if what the teacher found is no different
  // from the background.
  if (example.occupied() || example.unsure)
    trainer_.buffer().WithdrawNegatives(vision::CalmCells(*example.view) | ~example.rejected);
  progress_.threshold_offset =
      std::min(progress_.threshold_offset + kOffsetPerMiss, kMaxThresholdOffset);
  return true;
}

bool VideoLearner::EndVisit() {
  const Visit visit = std::exchange(visit_, std::nullopt).value();
  if (visit.responses < kMinVisitResponses) {
    trainer_.buffer().Release(visit.group);
    return false;
  }
  const bool used_quarters = uses_quarters();
  if (visit.max_height < kTinyHeight) ++progress_.tiny_visits;
  if (visit.held_out) trainer_.Revalidate();
  return visit.held_out || uses_quarters() != used_quarters;
}

void VideoLearner::AssignSplit(const Observation& observation, vision::Example& example) {
  const Time time = observation.time;
  const bool may_hold_out = trainer_.network().has_value() && !in_second_pass_;
  if (!example.occupied()) {
    if (std::chrono::abs(time - quiet_since_) > kQuietGroupLength || quiet_group_ == 0) {
      quiet_since_ = time;
      quiet_group_ = ++progress_.groups;
    }
    example.group = quiet_group_;
    // A new view, and the first gate's false alarms, must be learned from at once.
    const bool urgent = observation.fail_open != FailOpenReason::kNone || progress_.trainings < 2;
    if (may_hold_out && !urgent && quiet_group_ % kQuietGroupsPerHeldOut == 0) {
      example.split = vision::Split::kHeldOut;
    }
    return;
  }
  if (!visit_) {
    visit_ = {.group = ++progress_.groups, .span = {.start = time}};
    visit_->held_out = may_hold_out && ++progress_.visits % kVisitsPerHeldOut == 0;
    if (observation.IsMiss()) {
      // A first miss is trained on. One soon after it shows whether that helped.
      visit_->held_out = may_hold_out && progress_.threshold_offset > kOffsetPerMiss;
      visit_->weight =
          static_cast<float>(std::max(1.0, 1 / (observation.probability * kUsualVisitFrames)));
    }
  }
  visit_->span.end = time;
  ++visit_->responses;
  for (const Box& subject : example.targets.subjects)
    visit_->max_height = std::max(visit_->max_height, subject.height);
  example.group = visit_->group;
  example.weight = visit_->weight;
  if (visit_->held_out && visit_->span.Length() > kMaxHeldOutLength) {
    visit_->held_out = false;
    trainer_.buffer().Release(visit_->group);
  }
  if (visit_->held_out) {
    example.split =
        visit_->span.Length() <= kFirstSecond ? vision::Split::kHeldOut : vision::Split::kWithheld;
  }
}

// Adds only the quarters with something to teach: a subject too small for the whole view, or a
// false alarm.
void VideoLearner::AddQuarters(const Sample& sample, const vision::Example& whole) {
  for (size_t i = 0; i < sample.quarters.size(); ++i) {
    vision::Example example = vision::Example::OfFrame(
        sample.quarters[i], CropToWindow(vision::kQuarters.at(i), sample.observation.sightings),
        CropToWindow(vision::kQuarters.at(i), sample.observation.findings));
    const bool tiny = std::ranges::any_of(
        example.targets.subjects, [](const Box& box) { return box.height < 2 * kTinyHeight; });
    const bool false_alarm = !whole.occupied() && (example.view->fired & example.rejected).any();
    if (!tiny && !false_alarm) continue;
    example.split = whole.split;
    example.group = whole.group;
    example.weight = whole.weight;
    trainer_.Add(std::move(example));
  }
}

void VideoLearner::UpdateViews(const vision::Example& example) {
  const Image& view = example.occupied() ? example.view->background : example.view->thumbnail;
  const auto known =
      std::ranges::find_if(views_, [&](const Image& old) { return vision::SamePlace(view, old); });
  if (known != views_.end()) {
    std::rotate(views_.begin(), known, known + 1);
    return;
  }
  views_.insert(views_.begin(), view);
  views_.resize(std::min(views_.size(), kMaxViews));
}

bool VideoLearner::WantsToTrain() {
  if (!trainer_.network()) return progress_.answers >= kFirstResponses;
  if (fail_open_responses_ >= kFailOpenResponses
                                  << std::min(fruitless_trainings_, kMaxFailOpenDoublings))
    return true;
  const size_t round =
      std::clamp<size_t>(progress_.trainings, 1, kDisagreementsToRetrain.size()) - 1;
  return trainer_.buffer().disagreements() >= kDisagreementsToRetrain[round];
}

void VideoLearner::Train() {
  // The held-out visits that the gate misses have shown its low recall. Now it may learn from them.
  if (fail_open() == FailOpenReason::kLowRecall) {
    for (const vision::WeightedScore& visit : trainer_.validation().real) {
      if (visit.score > kMinThreshold) continue;
      trainer_.buffer().Release(visit.group);
      progress_.pending_fault = FailOpenReason::kLowRecall;
    }
  }
  vision::ReplayBuffer& buffer = trainer_.buffer();
  buffer.WithdrawNegatives(trainer_.validation().blind_cells);
  vision::CellMask blind;  // The candidate's blind cells, for which it may be refused.
  const bool compare_calls = progress_.pending_fault == FailOpenReason::kNone;
  const auto no_worse = [&](const vision::Validation& candidate, const vision::Validation& in_use,
                            bool) {
    blind = candidate.blind_cells;
    return NoWorseForVideo(candidate, in_use, recall_, compare_calls);
  };
  if (trainer_.Train(trainer_.network() ? kLaterSteps : kFirstSteps, no_worse))
    progress_.pending_fault = FailOpenReason::kNone;
  buffer.WithdrawNegatives(blind);
  ++progress_.trainings;
  learned_views_ = views_;  // A gate that stays in use has been validated in these views too.
  fail_open_responses_ = 0;
  ++fruitless_trainings_;
}

std::optional<Gate> VideoLearner::Learn(const Sample& sample) {
  const Observation& observation = sample.observation;
  // Ungated frames are seconds apart, so their background and temporal noise would mislead a gate.
  if (observation.reason == SendReason::kUngated) return std::nullopt;
  vision::Example example =
      vision::Example::OfFrame(sample.view, observation.sightings, observation.findings);
  const bool new_clip = observation.time <= std::exchange(last_time_, observation.time);
  bool changed = false;
  if (visit_) {
    // Absence counts from just after the last example, so a held-out visit is judged without delay.
    const vision::AbsenceTimer absence(visit_->span.end + Time(1));
    if (new_clip || (!observation.AnySubject() && absence.WouldEndVisit(observation.time)))
      changed = EndVisit();
  }
  changed = OnAudit(observation, example) || changed;
  AssignSplit(observation, example);
  UpdateViews(example);
  AddQuarters(sample, example);
  trainer_.Add(std::move(example));
  ++progress_.answers;
  if (observation.fail_open != FailOpenReason::kNone) {
    ++fail_open_responses_;
  } else {
    fruitless_trainings_ = 0;
  }
  if (WantsToTrain()) {
    Train();
    changed = true;
  }
  return changed ? gate() : std::nullopt;
}

std::optional<Gate> VideoLearner::RetrainOnMisses() {
  if (visit_) EndVisit();
  if (std::exchange(in_second_pass_, true)) return std::nullopt;
  // It trains up to twice, because the first training may only show that a held-out miss is still
  // missed.
  for (int round = 0; round < 2 && trainer_.network() && fail_open() != FailOpenReason::kNone;
       ++round)
    Train();
  return gate();
}

std::optional<LearnerState> VideoLearner::SaveState() const {
  LearnerState state = trainer_.SaveState();
  state.views = trainer_.network() ? learned_views_ : views_;
  state.progress = progress_;
  return state;
}

}  // namespace eyelid::pipeline
