#include "addons/radio/rssi_filter.h"

#include <cmath>

namespace eyelid::addons {
namespace {

// The mean spans about this many readings, within limits that keep up with a walker.
constexpr int kReadingsSmoothed = 5;
constexpr Time kMinSmoothing = 500ms;
constexpr Time kMaxSmoothing = 1s;
constexpr int kIntervalsUntilUnheard = 3;
// At the edge of its range a receiver loses most packets, which says nothing of its rate.
constexpr float kEdgeOfRangeDbm = -90;
constexpr size_t kGapsForInterval = 3;

}  // namespace

void RssiFilter::Add(Time time, float rssi_dbm, Time pause) {
  pause_ = pause;
  const Time gap = std::chrono::abs(time - last_.value_or(time));
  if (last_ && (rssi_dbm > kEdgeOfRangeDbm || !interval()))
    gaps_.Add(std::min(gap, kSlowestInterval));
  last_ = time;
  const Time smoothing = std::clamp(kReadingsSmoothed * gaps_.value().value_or(kMaxSmoothing),
                                    kMinSmoothing, kMaxSmoothing);
  const double decay = std::exp(-Seconds(gap) / Seconds(smoothing));
  sum_dbm_ = sum_dbm_ * decay + std::max(rssi_dbm, kUnheardDbm + 1);
  weight_ = weight_ * decay + 1;
}

float RssiFilter::Level(Time now) const {
  const Time silence = std::max(
      kMinSilence, kIntervalsUntilUnheard * std::max(pause_, gaps_.value().value_or(Time{})));
  if (!last_ || std::chrono::abs(now - *last_) > silence) return kUnheardDbm;
  return static_cast<float>(sum_dbm_ / weight_);
}

std::optional<Time> RssiFilter::interval() const {
  return gaps_.size() >= kGapsForInterval ? gaps_.value() : std::nullopt;
}

}  // namespace eyelid::addons
