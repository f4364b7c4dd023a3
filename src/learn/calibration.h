#pragma once

#include "learn/exam.h"
#include "learn/memory.h"

namespace eyelid {

// From what a gate scored on examples that it was not trained on, to how it is used.

// Below this, a gate fires on noise.
inline constexpr float kLowestThreshold = -2;

struct VideoCalibration {
  float threshold = 0;
  bool falls_short = false;  // No threshold worth having reaches the recall.
};
VideoCalibration CalibrateForVideo(const Exam& exam, double recall);

// Whether a candidate catches as much as the gate in use and, if `mind_calls`, for no more calls.
bool NoWorseForVideo(const Exam& candidate, const Exam& in_use, double recall, bool mind_calls);

// How well it ranks pictures, as an area under the curve: of real subjects if enough are held out.
// Nothing if too few examples are.
std::optional<double> MeritForPictures(const Exam& exam, bool pasted_will_do);

// The share of pictures to send, the highest ranked, so as to find `recall` of those with a
// subject.
float ShareToSend(std::span<const PictureRun> runs, double recall);

}  // namespace eyelid
