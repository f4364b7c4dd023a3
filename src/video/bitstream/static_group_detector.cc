#include "video/bitstream/static_group_detector.h"

#include <algorithm>
#include <bit>

#include "video/bitstream/h264_slice.h"

namespace eyelid::video {
namespace {

// Noise alone gives a residual energy of 1 to 4, and someone walking in gives 15 or more. A small
// figure who edges in gives little more than the noise, so the threshold stays close to the noise.
constexpr float kMinThreshold = 2;
constexpr float kMaxThreshold = 5;
constexpr float kThresholdOverNoise = 1.3F;
constexpr size_t kNoiseHistoryGroups = 9;

// Most cameras overlay the time near the top or the bottom, and its seconds change in every group.
constexpr size_t kMarginsInHeight = 8;
constexpr int kMinChangesOfEight = 6;
constexpr size_t kMinFrameToClockRatio = 100;  // A clock covers at most a hundredth of the frame.

bool InMargin(const ResidualEnergyMap& energy, size_t macroblock) {
  const size_t rows = energy.peaks.size() / energy.columns;
  const size_t row = macroblock / energy.columns;
  return std::min(row, rows - 1 - row) * kMarginsInHeight < rows;
}

bool HasClearMotion(const ResidualEnergyMap& energy) {
  const std::vector<float>& peaks = energy.peaks;
  for (size_t i = 0; i < peaks.size(); ++i) {
    if (peaks[i] > kMaxThreshold && !InMargin(energy, i)) return true;
  }
  return false;
}

void ReadFrame(std::span<const Bytes> units, HeaderParser& headers, ResidualEnergyMap& energy) {
  int next = 0;
  for (const Bytes unit : units) {
    if (KindOf(unit) != NalUnitType::kSlice) continue;
    const Slice slice = headers.ReadSlice(unit);
    const size_t macroblocks = static_cast<size_t>(slice.columns) * slice.rows;
    if (energy.columns == 0) energy = {slice.columns, std::vector<float>(macroblocks)};
    Expect(macroblocks == energy.peaks.size(), "the size changes");
    Expect(slice.first_macroblock == next, "a slice is missing");
    next = ReadResidualEnergy(slice, energy.peaks);
  }
  Expect(next > 0 && next == std::ssize(energy.peaks), "a slice is missing");
}

}  // namespace

std::optional<ResidualEnergyMap> MeasureResidualEnergy(Bytes extradata,
                                                       std::span<const Bytes> packets) {
  if (packets.size() < 2) return std::nullopt;
  try {
    const NalParser parser(Standard::kH264, extradata);
    HeaderParser headers;
    for (const Bytes unit : ExtradataUnits(extradata)) headers.ReadParameterSet(unit);
    for (const Bytes unit : parser.Units(packets[0])) headers.ReadParameterSet(unit);
    ResidualEnergyMap energy;
    for (const Bytes packet : packets.subspan(1)) {
      ReadFrame(parser.Units(packet), headers, energy);
      if (HasClearMotion(energy)) return std::nullopt;
    }
    return energy;
  } catch (const BitstreamError&) {
    return std::nullopt;
  }
}

float StaticGroupDetector::Threshold() const {
  if (noise_peaks_.empty()) return kMinThreshold;
  std::vector<float> sorted(noise_peaks_.begin(), noise_peaks_.end());
  std::ranges::sort(sorted);
  return std::clamp(kThresholdOverNoise * sorted[(sorted.size() - 1) / 2], kMinThreshold,
                    kMaxThreshold);
}

// Marks the macroblocks of a clock overlay's seconds, and of the digit before them.
std::vector<bool> StaticGroupDetector::ClockOverlayMask(int columns) const {
  constexpr int kColumnsPerDigit = 60;  // A digit is taken to span a sixtieth of the frame's width.
  const int digit = columns / kColumnsPerDigit + 1;
  std::vector<bool> clock(change_history_.size());
  for (int i = 0; i < std::ssize(change_history_); ++i) {
    if (std::popcount(change_history_[i]) >= kMinChangesOfEight)
      std::fill(clock.begin() + i - std::min(i % columns, digit), clock.begin() + i + 1, true);
  }
  if (std::ranges::count(clock, true) * kMinFrameToClockRatio > clock.size())
    clock.assign(clock.size(), false);
  return clock;
}

bool StaticGroupDetector::IsStatic(const std::optional<ResidualEnergyMap>& energy) {
  if (!energy) return false;
  const std::vector<float>& peaks = energy->peaks;
  if (change_history_.size() != peaks.size()) change_history_.assign(peaks.size(), 0);
  const float threshold = Threshold();
  const std::vector<bool> clock = ClockOverlayMask(energy->columns);
  float max_peak = 0;
  for (size_t i = 0; i < peaks.size(); ++i) {
    if (!clock[i]) max_peak = std::max(max_peak, peaks[i]);
    change_history_[i] =
        change_history_[i] << 1 | (peaks[i] > threshold && InMargin(*energy, i) ? 1 : 0);
  }
  if (max_peak <= kMaxThreshold) noise_peaks_.push_back(max_peak);
  if (noise_peaks_.size() > kNoiseHistoryGroups) noise_peaks_.pop_front();
  return max_peak <= threshold;
}

}  // namespace eyelid::video
