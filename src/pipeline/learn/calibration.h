#pragma once

#include "pipeline/learn/learner_state.h"
#include "vision/train/validation.h"

namespace eyelid::pipeline {

// These functions turn a gate's scores on held-out examples into its thresholds and other settings.

// Below this, a gate fires on noise.
inline constexpr float kMinThreshold = -2;

struct VideoCalibration {
  float threshold = 0;
  bool low_recall = false;  // True if no useful threshold reaches the recall.
};
VideoCalibration CalibrateForVideo(const vision::Validation& validation, double recall);

// Whether a candidate catches as much as the gate in use and, if `compare_calls`, makes no more
// teacher calls.
bool NoWorseForVideo(const vision::Validation& candidate, const vision::Validation& in_use,
                     double recall, bool compare_calls);

// Returns how well a gate ranks pictures, as the area under the ROC curve. It uses real subjects if
// enough are held out, or else pasted ones if `allow_pasted`. It returns nothing if there are too
// few examples.
std::optional<double> AucForPictures(const vision::Validation& validation, bool allow_pasted);

// The share of pictures to send, the highest ranked, so as to find `recall` of those with a
// subject.
float ShareToSend(std::span<const PictureRun> runs, double recall);

}  // namespace eyelid::pipeline
