#pragma once

#include "pipeline/learn/trainer.h"

namespace eyelid::pipeline {

// Eyelid's method for pictures. docs/pictures.md explains it.
class PictureLearner : public Learner {
 public:
  PictureLearner(const LearnerOptions& options, LearnerState memory);

  std::optional<Gate> Learn(const Sample& lesson) override;
  std::optional<Gate> RetrainOnMisses() override;
  [[nodiscard]] std::optional<Gate> gate() const override;
  [[nodiscard]] LearnerStats stats() const override { return trainer_.stats(); }
  [[nodiscard]] std::optional<LearnerState> SaveState() const override;

 private:
  void NoteRun(const Observation& observation, bool seen_before);
  void Assign(const Observation& observation, vision::Example& example);
  [[nodiscard]] bool WantsToTrain() const;
  void Train();

  double recall_;
  LearnerProgress progress_;
  std::vector<PictureRun> runs_;  // Oldest first.
  std::vector<Image> learned_views_;
  std::vector<Image> views_;  // With those met since the last training.
  Trainer trainer_;

  bool in_run_ = false;  // More of the last run may come.
  bool run_trained_on_ = false;
  int group_size_ = 0;
  int phase_answers_left_ = 0;  // After a miss.
  int64_t answers_since_start_ = 0;
  int64_t strange_answers_ = 0;  // In a row, of an unfamiliar view.
};

}  // namespace eyelid::pipeline
