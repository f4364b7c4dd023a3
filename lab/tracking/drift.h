#pragma once

#include <cstdint>

#include "vision/track/drift_detector.h"
#include "vision/track/line_fit.h"

namespace eyelid::lab {

// The paper calls a box's four margins its gaps. Their mean shows an error in scale, and their
// deviation an error in centring.
double MeanGap(const vision::Margins& gaps);
double GapDeviation(const vision::Margins& gaps);

struct SlopeTest {
  double t = 0;
  bool drifts = false;  // Whether a two-sided test at 95% rejects a slope of zero.
};
// With fewer than three points there is no verdict, and `t` is NaN.
SlopeTest TestSlope(const vision::LineFit& fit);

// Compares the published t-test with our drift detector's alarm, when both run on every frame of
// simulated gaps. The gaps are 8 deviations wide, and their noise has the given correlation from
// one frame to the next.
struct AlarmScore {
  // The shares of 300-frame runs with no drift in which each method gave a false alarm.
  double false_t_tests = 0;
  double false_alarms = 0;
  // The share of runs with a timely alarm, and its lead, when one gap closes by 0.2 deviations a
  // frame.
  double warned = 0;
  double median_lead_frames = 0;
};
AlarmScore ScoreAlarm(double correlation, int runs);

}  // namespace eyelid::lab
