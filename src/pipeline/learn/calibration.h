#pragma once

#include "pipeline/learn/learner_state.h"
#include "vision/train/validation.h"

namespace eyelid::pipeline {

// From what a gate scored on examples that it was not trained on, to how it is used.

// Below this, a gate fires on noise.
inline constexpr float kLowestThreshold = -2;

struct VideoCalibration {
  float threshold = 0;
  bool low_recall = false;  // No threshold worth having reaches the recall.
};
VideoCalibration CalibrateForVideo(const vision::Validation& validation, double recall);

// Whether a candidate catches as much as the gate in use and, if `mind_calls`, for no more calls.
bool NoWorseForVideo(const vision::Validation& candidate, const vision::Validation& in_use,
                     double recall, bool mind_calls);

// How well it ranks pictures, as an area under the curve: of real subjects if enough are held out.
// Nothing if too few examples are.
std::optional<double> AucForPictures(const vision::Validation& validation, bool pasted_will_do);

// The share of pictures to send, the highest ranked, so as to find `recall` of those with a
// subject.
float ShareToSend(std::span<const PictureRun> runs, double recall);

}  // namespace eyelid::pipeline
