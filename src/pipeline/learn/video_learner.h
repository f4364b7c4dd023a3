#pragma once

#include "pipeline/learn/trainer.h"

namespace eyelid::pipeline {

// Eyelid's method for video. docs/gate.md explains it.
class VideoLearner : public Learner {
 public:
  VideoLearner(const LearnerOptions& options, LearnerState memory);

  std::optional<Gate> Learn(const Sample& lesson) override;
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
    int answers = 0;
    float tallest = 0;
  };

  // Each returns whether the camera should use its gate differently.
  bool NoteAudit(const Observation& observation, const vision::Example& example);
  bool EndVisit();
  void Assign(const Observation& observation, vision::Example& example);
  void AddQuarters(const Sample& lesson, const vision::Example& whole);
  void NoteView(const vision::Example& example);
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
  Time quiet_since_{};  // When the present group of empty frames began.
  int quiet_group_ = 0;
  bool in_second_pass_ = false;  // Its frames are of visits that may have been trained on.
  int answers_in_doubt_ = 0;     // Since the last training.
  int fruitless_trainings_ = 0;  // Since the camera last trusted its gate.
};

}  // namespace eyelid::pipeline
