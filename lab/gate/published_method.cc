#include "lab/gate/published_method.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "vision/train/float_gate.h"
#include "vision/train/replay_buffer.h"

namespace eyelid::lab {
namespace {

constexpr float kObjectnessFloor = -3;  // A probability of 5%.

class PhasedScheduler : public pipeline::Scheduler {
 public:
  PhasedScheduler(PhaseOptions options, std::function<void(Phase)> on_phase_end)
      : options_(std::move(options)),
        on_phase_end_(std::move(on_phase_end)),
        wait_(options_.frames_at_minimum_rate) {
    if (options_.plan.empty() || wait_ < 1 ||
        std::ranges::any_of(options_.plan, [](const auto& step) { return step.frames < 1; })) {
      throw std::invalid_argument("each phase, and the minimum rate's interval, must have a frame");
    }
  }

  std::optional<pipeline::Decision> Decide(const pipeline::FrameState& now) override {
    const Phase phase = CountFrame();
    ++frames_unsent_;
    pipeline::Decision decision{.reason = pipeline::SendReason::kRecheck};
    if (phase == Phase::kTraining || now.fail_open != pipeline::FailOpenReason::kNone) {
      decision.reason = pipeline::SendReason::kLearning;
    } else if (now.fired.any()) {
      decision.reason = pipeline::SendReason::kFired;
    } else if (frames_unsent_ < wait_) {
      return std::nullopt;
    }
    frames_unsent_ = 0;
    return decision;
  }

  void OnResponse(const pipeline::ResponseSummary& response) override {
    if (!options_.lazy_deactivation) return;
    wait_ = response.AnyFound() ? 1 : std::min(2 * wait_, options_.frames_at_minimum_rate);
  }

 private:
  // Counts a frame, and returns the phase that it belongs to.
  Phase CountFrame() {
    const PhaseOptions::Step& step = options_.plan[step_];
    if (++frames_in_phase_ == step.frames) {
      on_phase_end_(step.phase);
      step_ = (step_ + 1) % options_.plan.size();
      frames_in_phase_ = 0;
    }
    return step.phase;
  }

  PhaseOptions options_;
  std::function<void(Phase)> on_phase_end_;
  size_t step_ = 0;
  int64_t frames_in_phase_ = 0;
  int64_t frames_unsent_ = 0;
  int64_t wait_;  // The number of frames to wait before sending one that the gate rejects.
};

class PhasedLearner : public pipeline::Learner {
 public:
  PhasedLearner(const PublishedOptions& options, uint64_t seed)
      : options_(options),
        random_(seed),
        float_gate_(options.config, random_),
        buffer_(options.capacity) {}

  void OnPhaseEnd(Phase phase) { ended_ = phase; }

  std::optional<pipeline::Gate> Learn(const pipeline::Sample& sample) override {
    vision::Example example = vision::Example::OfPicture(sample.view, sample.observation.findings);
    if (network_) example.logits = network_->Score(*example.view);
    const bool agrees = example.view->fired.any() == example.occupied();
    if (sample.observation.reason == pipeline::SendReason::kLearning || !agrees)
      fresh_.push_back(std::move(example));
    return std::nullopt;
  }

  std::optional<pipeline::Gate> TrainIfDue() override {
    if (!ended_) return std::nullopt;
    if (std::exchange(ended_, std::nullopt) == Phase::kTraining) {
      buffer_ = vision::ReplayBuffer(
          options_.capacity, Refill(buffer_.examples(), std::move(fresh_), options_.capacity,
                                    kObjectnessFloor, random_));
    } else {
      for (vision::Example& disagreement : fresh_) buffer_.Add(std::move(disagreement));
    }
    fresh_.clear();
    stats_.examples_kept = std::ssize(buffer_.examples());
    if (stats_.examples_kept == 0) return std::nullopt;

    const Stopwatch stopwatch(stats_.training_s);
    const int steps =
        std::max(options_.min_steps,
                 static_cast<int>(options_.epochs * static_cast<double>(stats_.examples_kept) /
                                  vision::kBatchSize));
    buffer_.Rescore(
        network_.emplace(vision::Quantise(float_gate_.Train(buffer_.examples(), steps, random_))));
    ++stats_.gates_trained;
    stats_.training_steps += steps;
    return gate();
  }

  [[nodiscard]] std::optional<pipeline::Gate> gate() const override {
    return network_ ? std::optional(pipeline::Gate{.weights = network_->weights()}) : std::nullopt;
  }
  [[nodiscard]] pipeline::LearnerStats stats() const override { return stats_; }

 private:
  PublishedOptions options_;
  Random random_;
  vision::FloatGate float_gate_;
  vision::ReplayBuffer buffer_;
  std::vector<vision::Example> fresh_;  // The examples of the present phase.
  std::optional<Phase> ended_;          // A phase that is over, and has not been trained on.
  std::optional<vision::Network> network_;
  pipeline::LearnerStats stats_;
};

}  // namespace

run::CustomMethod MakePublishedMethod(const PhaseOptions& phases, const PublishedOptions& training,
                                      uint64_t seed) {
  auto learner = std::make_unique<PhasedLearner>(training, seed);
  std::unique_ptr<pipeline::Scheduler> scheduler =
      MakePhasedScheduler(phases, std::bind_front(&PhasedLearner::OnPhaseEnd, learner.get()));
  return {.scheduler = std::move(scheduler), .learner = std::move(learner)};
}

std::unique_ptr<pipeline::Scheduler> MakePhasedScheduler(PhaseOptions options,
                                                         std::function<void(Phase)> on_phase_end) {
  return std::make_unique<PhasedScheduler>(std::move(options), std::move(on_phase_end));
}

std::vector<vision::Example> Refill(std::vector<vision::Example> old,
                                    std::vector<vision::Example> fresh, size_t capacity,
                                    float floor, Random& random) {
  if (old.size() + fresh.size() > capacity) {
    random.Shuffle(old);
    old.resize(old.size() / 2);
    const auto score = [](const vision::Example& example) {
      return std::ranges::max(example.logits);
    };
    std::erase_if(fresh, [&](const vision::Example& example) { return score(example) < floor; });
    random.Shuffle(fresh);  // Before the first gate, every score is the same.
    std::ranges::stable_sort(fresh, {}, score);
    fresh.resize(std::min(fresh.size(), capacity - old.size()));
  }
  std::ranges::move(fresh, std::back_inserter(old));
  return old;
}

}  // namespace eyelid::lab
