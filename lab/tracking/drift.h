#pragma once

#include <cstdint>

#include "vision/track/drift_detector.h"
#include "vision/track/line_fit.h"

namespace eyelid::lab {

// The published summaries of four gaps: their mean, for scale, and their deviation, for centring.
double MeanGap(const vision::Margins& gaps);
double GapDeviation(const vision::Margins& gaps);

struct SlopeTest {
  double t = 0;
  bool drifts = false;  // A slope of zero is rejected, two-sided, at 95%.
};
// Under three points there is no verdict: `t` is not a number.
SlopeTest TestSlope(const vision::LineFit& fit);

// The t-test and the edge alarm, asked on every frame of simulated gaps. The gaps are 8 deviations
// wide, and their noise has this correlation from one frame to the next.
struct AlarmScore {
  // Shares of 300-frame runs with no drift.
  double false_t_tests = 0;
  double false_alarms = 0;
  // Of runs in which one gap closes by 0.2 deviations a frame.
  double warned = 0;
  double median_lead_frames = 0;
};
AlarmScore ScoreAlarm(double correlation, int runs);

}  // namespace eyelid::lab
