#include "video/bitstream/static_group_detector.h"

#include <algorithm>
#include <bit>

#include "video/bitstream/h264_slice.h"

namespace eyelid::video {
namespace {

// Noise alone makes strokes of 1 to 4, and someone who walks in 15 or more. Someone small who edges
// in makes little more than the noise, so the limit keeps close to that.
constexpr float kMinLimit = 2;
constexpr float kMaxLimit = 5;
constexpr float kLimitOverUsual = 1.3F;
constexpr size_t kUsualGroups = 9;

// Most cameras write the time near the top or the bottom, and its seconds change in every group.
constexpr size_t kMarginsInHeight = 8;
constexpr int kMinTicksOfEight = 6;
constexpr size_t kClocksInView = 100;  // By area.

bool InMargin(const ResidualEnergyMap& strokes, size_t macroblock) {
  const size_t rows = strokes.peaks.size() / strokes.columns;
  const size_t row = macroblock / strokes.columns;
  return std::min(row, rows - 1 - row) * kMarginsInHeight < rows;
}

bool PlainlyMoved(const ResidualEnergyMap& strokes) {
  const std::vector<float>& strongest = strokes.peaks;
  for (size_t i = 0; i < strongest.size(); ++i) {
    if (strongest[i] > kMaxLimit && !InMargin(strokes, i)) return true;
  }
  return false;
}

void ReadFrame(std::span<const Bytes> units, HeaderParser& headers, ResidualEnergyMap& strokes) {
  int next = 0;
  for (const Bytes unit : units) {
    if (KindOf(unit) != NalUnitType::kSlice) continue;
    const Slice slice = headers.ReadSlice(unit);
    const size_t macroblocks = static_cast<size_t>(slice.columns) * slice.rows;
    if (strokes.columns == 0) strokes = {slice.columns, std::vector<float>(macroblocks)};
    Expect(macroblocks == strokes.peaks.size(), "the size changes");
    Expect(slice.first_macroblock == next, "a slice is missing");
    next = ReadResidualEnergy(slice, strokes.peaks);
  }
  Expect(next > 0 && next == std::ssize(strokes.peaks), "a slice is missing");
}

}  // namespace

std::optional<ResidualEnergyMap> MeasureResidualEnergy(Bytes setup,
                                                       std::span<const Bytes> packets) {
  if (packets.size() < 2) return std::nullopt;
  try {
    const NalParser framing(Standard::kH264, setup);
    HeaderParser headers;
    for (const Bytes unit : ExtradataUnits(setup)) headers.ReadParameterSet(unit);
    for (const Bytes unit : framing.Units(packets[0])) headers.ReadParameterSet(unit);
    ResidualEnergyMap strokes;
    for (const Bytes packet : packets.subspan(1)) {
      ReadFrame(framing.Units(packet), headers, strokes);
      if (PlainlyMoved(strokes)) return std::nullopt;
    }
    return strokes;
  } catch (const BitstreamError&) {
    return std::nullopt;
  }
}

float StaticGroupDetector::Threshold() const {
  if (usual_.empty()) return kMinLimit;
  std::vector<float> sorted(usual_.begin(), usual_.end());
  std::ranges::sort(sorted);
  return std::clamp(kLimitOverUsual * sorted[(sorted.size() - 1) / 2], kMinLimit, kMaxLimit);
}

// The seconds, and the digit before them.
std::vector<bool> StaticGroupDetector::ClockOverlayMask(int columns) const {
  constexpr int kColumnsPerDigit = 60;  // Of the view's.
  const int digit = columns / kColumnsPerDigit + 1;
  std::vector<bool> clock(ticked_.size());
  for (int i = 0; i < std::ssize(ticked_); ++i) {
    if (std::popcount(ticked_[i]) >= kMinTicksOfEight)
      std::fill(clock.begin() + i - std::min(i % columns, digit), clock.begin() + i + 1, true);
  }
  if (std::ranges::count(clock, true) * kClocksInView > clock.size())
    clock.assign(clock.size(), false);
  return clock;
}

bool StaticGroupDetector::IsStatic(const std::optional<ResidualEnergyMap>& strokes) {
  if (!strokes) return false;
  const std::vector<float>& strongest = strokes->peaks;
  if (ticked_.size() != strongest.size()) ticked_.assign(strongest.size(), 0);
  const float limit = Threshold();
  const std::vector<bool> clock = ClockOverlayMask(strokes->columns);
  float most = 0;
  for (size_t i = 0; i < strongest.size(); ++i) {
    if (!clock[i]) most = std::max(most, strongest[i]);
    ticked_[i] = ticked_[i] << 1 | (strongest[i] > limit && InMargin(*strokes, i) ? 1 : 0);
  }
  if (most <= kMaxLimit) usual_.push_back(most);
  if (usual_.size() > kUsualGroups) usual_.pop_front();
  return most <= limit;
}

}  // namespace eyelid::video
