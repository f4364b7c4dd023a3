#pragma once

#include <optional>
#include <vector>

#include "pipeline/messages/messages.h"
#include "vision/train/example.h"

namespace eyelid::pipeline {

// Consecutive pictures with a subject. Finding one of them finds the rest, because the neighbours
// of a picture with a subject are sent too.
struct PictureRun {
  int length = 0;
  // The best rank that a gate gave any of them before being trained on it, if there was a gate.
  std::optional<float> rank;
  bool by_audit = false;  // True if nothing but an audit would have found it.
};

// Counts on which a learner's schedule depends.
struct LearnerProgress {
  int64_t answers = 0;
  int64_t responses_at_training = 0;
  int64_t responses_at_distilling = 0;
  int trainings = 0;
  int groups = 0;
  int visits = 0;  // The number of visits, or of runs of pictures.
  int tiny_visits = 0;
  float threshold_offset = 0;  // By how many logits recent misses have lowered the threshold.
  // A fault that no gate put to use has been trained on yet.
  FailOpenReason pending_fault = FailOpenReason::kNone;
};

// Everything that has been learned for one camera, from which its learner can resume.
struct LearnerState {
  std::vector<float> parameters;               // The parameters of the gate in training.
  std::optional<vision::GateWeights> weights;  // The weights of the gate in use.
  std::vector<vision::Example> examples;
  std::vector<Image> views;
  std::vector<PictureRun> runs;
  LearnerProgress progress;
};

}  // namespace eyelid::pipeline
