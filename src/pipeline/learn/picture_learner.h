#pragma once

#include "pipeline/learn/trainer.h"

namespace eyelid::pipeline {

// Trains a camera's gate for pictures. docs/pictures.md explains the method.
class PictureLearner : public Learner {
 public:
  PictureLearner(const LearnerOptions& options, LearnerState state);

  std::optional<Gate> Learn(const Sample& sample) override;
  std::optional<Gate> RetrainOnMisses() override;
  [[nodiscard]] std::optional<Gate> gate() const override;
  [[nodiscard]] LearnerStats stats() const override { return trainer_.stats(); }
  [[nodiscard]] std::optional<LearnerState> SaveState() const override;

 private:
  void UpdateRuns(const Observation& observation, bool seen_before);
  void AssignSplit(const Observation& observation, vision::Example& example);
  [[nodiscard]] bool WantsToTrain() const;
  void Train();

  double recall_;
  LearnerProgress progress_;
  std::vector<PictureRun> runs_;  // The runs, oldest first.
  std::vector<Image> learned_views_;
  std::vector<Image> views_;  // The learned views, and those seen since the last training.
  Trainer trainer_;

  bool in_run_ = false;  // True while more pictures of the last run may come.
  bool run_trained_on_ = false;
  int group_size_ = 0;
  // The responses for which the gate still fails open after a miss.
  int fail_open_responses_left_ = 0;
  int64_t responses_since_start_ = 0;
  // The number of consecutive responses about an unfamiliar view.
  int64_t unfamiliar_responses_ = 0;
};

}  // namespace eyelid::pipeline
