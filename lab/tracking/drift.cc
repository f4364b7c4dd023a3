#include "lab/tracking/drift.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <numbers>
#include <numeric>
#include <vector>

#include "base/random.h"

namespace eyelid::lab {
namespace {

constexpr double kMarginDeviations = 8;
constexpr int kRunFrames = 300;
constexpr int kFramesBeforeTesting = 10;
constexpr int kFramesBeforeDrift = 60;
constexpr double kDriftPerFrame = 0.2;

// Generates gaps with first-order autoregressive noise of unit deviation.
class NoisyGaps {
 public:
  NoisyGaps(double correlation, uint64_t seed) : correlation_(correlation), random_(seed) {
    for (double& noise : noise_) noise = Normal();
  }

  vision::Margins Next() {
    vision::Margins gaps;
    for (size_t side = 0; side < gaps.size(); ++side) {
      noise_[side] =
          correlation_ * noise_[side] + std::sqrt(1 - correlation_ * correlation_) * Normal();
      gaps[side] = kMarginDeviations + noise_[side];
    }
    return gaps;
  }

 private:
  double Normal() {
    const double radius = std::sqrt(-2 * std::log(1 - random_.Unit()));
    return radius * std::cos(2 * std::numbers::pi * random_.Unit());
  }

  double correlation_;
  Random random_;
  vision::Margins noise_{};
};

// Returns the number of frames by which the alarm preceded the first negative gap.
int LeadOfAlarm(NoisyGaps noise) {
  vision::DriftDetector detector;
  int lead = 0;
  for (int frame = 0;; ++frame) {
    vision::Margins gaps = noise.Next();
    gaps[0] -= kDriftPerFrame * std::max(0, frame - kFramesBeforeDrift);
    if (std::ranges::min(gaps) < 0) return lead;
    if (detector.Update(gaps) || lead > 0) ++lead;
  }
}

}  // namespace

double MeanGap(const vision::Margins& gaps) { return std::reduce(gaps.begin(), gaps.end()) / 4; }

double GapDeviation(const vision::Margins& gaps) {
  double squares = 0;
  for (const double gap : gaps) squares += std::pow(gap - MeanGap(gaps), 2);
  return std::sqrt(squares / 4);
}

SlopeTest TestSlope(const vision::LineFit& fit) {
  constexpr double kTail = 0.025;
  if (fit.count() < 3) return {.t = std::numeric_limits<double>::quiet_NaN()};
  if (fit.Slope() == 0) return {};
  const double t = fit.Slope() / fit.SlopeError();
  const boost::math::students_t student(fit.count() - 2);
  return {.t = t, .drifts = std::isinf(t) || boost::math::cdf(student, -std::abs(t)) < kTail};
}

AlarmScore ScoreAlarm(double correlation, int runs) {
  AlarmScore score;
  std::vector<int> leads;
  leads.reserve(runs);
  for (int run = 0; run < runs; ++run) {
    NoisyGaps noise(correlation, run);
    vision::DriftDetector detector;
    vision::LineFit means;
    bool alarmed = false;
    bool rejected = false;
    for (int frame = 1; frame <= kRunFrames; ++frame) {
      const vision::Margins gaps = noise.Next();
      means.Add(frame, MeanGap(gaps));
      alarmed = alarmed || detector.Update(gaps);
      rejected = rejected || (frame >= kFramesBeforeTesting && TestSlope(means).drifts);
    }
    score.false_t_tests += rejected ? 1.0 / runs : 0;
    score.false_alarms += alarmed ? 1.0 / runs : 0;
    leads.push_back(LeadOfAlarm({correlation, static_cast<uint64_t>(runs + run)}));
    score.warned += leads.back() > 0 ? 1.0 / runs : 0;
  }
  std::ranges::sort(leads);
  score.median_lead_frames = leads.at(leads.size() / 2);
  return score;
}

}  // namespace eyelid::lab
