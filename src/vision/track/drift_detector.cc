#include "vision/track/drift_detector.h"

#include <algorithm>
#include <cmath>

#include "vision/track/line_fit.h"

namespace eyelid::vision {

Margins MarginsBetween(const Box& outer, const Box& inner) {
  return {inner.y - outer.y, outer.Bottom() - inner.Bottom(), inner.x - outer.x,
          outer.Right() - inner.Right()};
}

// The lower end of a one-sided 99% prediction interval.
double DriftDetector::PredictedMinimum(size_t side) const {
  constexpr double kHorizonFrames = 5;
  constexpr double kStudentT = 2.467;  // For 28 degrees of freedom.
  LineFit fit;
  for (size_t age = 0; age < kWindow; ++age)
    fit.Add(-static_cast<double>(age), recent_[(frames_ - 1 - age) % kWindow][side]);
  return fit.At(kHorizonFrames) - kStudentT * fit.ErrorAt(kHorizonFrames);
}

bool DriftDetector::Update(const Margins& margins) {
  recent_[frames_++ % kWindow] = margins;
  for (size_t side = 0; side < margins.size(); ++side) {
    if (margins[side] < 0 || (frames_ >= kWindow && PredictedMinimum(side) < 0)) return true;
  }
  return false;
}

}  // namespace eyelid::vision
