#pragma once

#include "learn/apprentice.h"

namespace eyelid {

// Eyelid's method for video. docs/gate.md explains it.
class VideoLearner : public Learner {
 public:
  VideoLearner(const LearnerOptions& options, Memory memory);

  std::optional<Gate> Learn(const Lesson& lesson) override;
  std::optional<Gate> Mend() override;
  [[nodiscard]] std::optional<Gate> gate() const override;
  [[nodiscard]] LearnerRecord record() const override { return apprentice_.record(); }
  [[nodiscard]] std::optional<Memory> Remember() const override;

 private:
  struct Visit {
    int group = 0;
    Span span;
    bool held_out = false;
    float weight = 1;
    int answers = 0;
    float tallest = 0;
  };

  // Each returns whether the camera should use its gate differently.
  bool NoteAudit(const Observation& observation, const Example& example);
  bool EndVisit();
  void Assign(const Observation& observation, Example& example);
  void AddQuarters(const Lesson& lesson, const Example& whole);
  void NoteView(const Example& example);
  [[nodiscard]] bool WantsToTrain();
  void Train();
  [[nodiscard]] Doubt doubt() const;
  [[nodiscard]] bool fine() const;

  double recall_;
  Progress progress_;
  std::vector<Image> learned_views_;
  std::vector<Image> views_;  // With those met since the last training.
  Apprentice apprentice_;

  std::optional<Visit> visit_;
  std::optional<Time> last_time_;
  Time quiet_since_{};  // When the present group of empty frames began.
  int quiet_group_ = 0;
  bool in_second_pass_ = false;  // Its frames are of visits that may have been trained on.
  int answers_in_doubt_ = 0;     // Since the last training.
  int fruitless_trainings_ = 0;  // Since the camera last trusted its gate.
};

}  // namespace eyelid
