#include "radio/signal.h"

#include <cmath>

namespace eyelid {
namespace {

// The mean spans about this many readings, within limits that keep up with a walker.
constexpr int kReadingsSmoothed = 5;
constexpr Time kLeastSmoothing = 500ms;
constexpr Time kMostSmoothing = 1s;
constexpr int kIntervalsOfSilence = 3;
// ESPresense reports quickly while a tag moves, and then every 5 s. One of those may be lost.
constexpr Time kLeastSilence = 11s;
constexpr size_t kGapsForInterval = 3;

}  // namespace

void Signal::Add(Time time, float rssi_dbm) {
  const Time gap = std::chrono::abs(time - last_.value_or(time));
  if (last_) gaps_.Add(std::min(gap, kSlowestInterval));
  last_ = time;
  const Time smoothing = std::clamp(kReadingsSmoothed * gaps_.value().value_or(kMostSmoothing),
                                    kLeastSmoothing, kMostSmoothing);
  const double kept = std::exp(-Seconds(gap) / Seconds(smoothing));
  sum_dbm_ = sum_dbm_ * kept + std::max(rssi_dbm, kUnheardDbm + 1);
  weight_ = weight_ * kept + 1;
}

float Signal::Level(Time now) const {
  const Time silence =
      std::max(kLeastSilence, kIntervalsOfSilence * gaps_.value().value_or(Time{}));
  if (!last_ || std::chrono::abs(now - *last_) > silence) return kUnheardDbm;
  return static_cast<float>(sum_dbm_ / weight_);
}

std::optional<Time> Signal::interval() const {
  return gaps_.size() >= kGapsForInterval ? gaps_.value() : std::nullopt;
}

}  // namespace eyelid
