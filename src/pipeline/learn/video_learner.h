#pragma once

#include "pipeline/learn/trainer.h"

namespace eyelid::pipeline {

// Trains a camera's gate for video. docs/gate.md explains the method.
class VideoLearner : public Learner {
 public:
  VideoLearner(const LearnerOptions& options, LearnerState state);

  std::optional<Gate> Learn(const Sample& sample) override;
  std::optional<Gate> RetrainOnMisses() override;
  [[nodiscard]] std::optional<Gate> gate() const override;
  [[nodiscard]] LearnerStats stats() const override { return trainer_.stats(); }
  [[nodiscard]] std::optional<LearnerState> SaveState() const override;

 private:
  struct Visit {
    int group = 0;
    TimeSpan span;
    bool held_out = false;
    float weight = 1;
    int responses = 0;
    float max_height = 0;
  };

  // Each returns whether the camera should use its gate differently.
  bool OnAudit(const Observation& observation, const vision::Example& example);
  bool EndVisit();
  void AssignSplit(const Observation& observation, vision::Example& example);
  void AddQuarters(const Sample& sample, const vision::Example& whole);
  void UpdateViews(const vision::Example& example);
  [[nodiscard]] bool WantsToTrain();
  void Train();
  [[nodiscard]] FailOpenReason fail_open() const;
  [[nodiscard]] bool uses_quarters() const;

  double recall_;
  LearnerProgress progress_;
  std::vector<Image> learned_views_;
  std::vector<Image> views_;  // With those met since the last training.
  Trainer trainer_;

  std::optional<Visit> visit_;

  std::optional<Time> last_time_;
  Time quiet_since_{};  // The time when the current group of empty frames began.
  int quiet_group_ = 0;
  // A second pass holds nothing out, because its visits may have been trained on.
  bool in_second_pass_ = false;
  // The responses received while failing open, since the last training.
  int fail_open_responses_ = 0;
  int fruitless_trainings_ = 0;  // The number of trainings since the camera last trusted its gate.
};

}  // namespace eyelid::pipeline
