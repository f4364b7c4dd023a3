#include "codec/stillness.h"

#include <algorithm>
#include <bit>

#include "codec/h264_slice.h"

namespace eyelid {
namespace {

// Noise alone makes strokes of 1 to 4, and someone who walks in 15 or more. Someone small who edges
// in makes little more than the noise, so the limit keeps close to that.
constexpr float kLeastLimit = 2;
constexpr float kMostLimit = 5;
constexpr float kLimitOverUsual = 1.3F;
constexpr size_t kUsualGroups = 9;

// Most cameras write the time near the top or the bottom, and its seconds change in every group.
constexpr size_t kMarginsInHeight = 8;
constexpr int kLeastTicksOfEight = 6;
constexpr size_t kClocksInView = 100;  // By area.

bool InMargin(const Strokes& strokes, size_t macroblock) {
  const size_t rows = strokes.strongest.size() / strokes.columns;
  const size_t row = macroblock / strokes.columns;
  return std::min(row, rows - 1 - row) * kMarginsInHeight < rows;
}

bool PlainlyMoved(const Strokes& strokes) {
  const std::vector<float>& strongest = strokes.strongest;
  for (size_t i = 0; i < strongest.size(); ++i) {
    if (strongest[i] > kMostLimit && !InMargin(strokes, i)) return true;
  }
  return false;
}

void ReadFrame(std::span<const Bytes> units, Headers& headers, Strokes& strokes) {
  int next = 0;
  for (const Bytes unit : units) {
    if (KindOf(unit) != UnitKind::kSlice) continue;
    const Slice slice = headers.ReadSlice(unit);
    const size_t macroblocks = static_cast<size_t>(slice.columns) * slice.rows;
    if (strokes.columns == 0) strokes = {slice.columns, std::vector<float>(macroblocks)};
    Expect(macroblocks == strokes.strongest.size(), "the size changes");
    Expect(slice.first_macroblock == next, "a slice is missing");
    next = ReadStrokes(slice, strokes.strongest);
  }
  Expect(next > 0 && next == std::ssize(strokes.strongest), "a slice is missing");
}

}  // namespace

std::optional<Strokes> Skim(Bytes setup, std::span<const Bytes> packets) {
  if (packets.size() < 2) return std::nullopt;
  try {
    const Framing framing(Standard::kH264, setup);
    Headers headers;
    for (const Bytes unit : SetupUnits(setup)) headers.Take(unit);
    for (const Bytes unit : framing.Units(packets[0])) headers.Take(unit);
    Strokes strokes;
    for (const Bytes packet : packets.subspan(1)) {
      ReadFrame(framing.Units(packet), headers, strokes);
      if (PlainlyMoved(strokes)) return std::nullopt;
    }
    return strokes;
  } catch (const Unreadable&) {
    return std::nullopt;
  }
}

float Stillness::Limit() const {
  if (usual_.empty()) return kLeastLimit;
  std::vector<float> sorted(usual_.begin(), usual_.end());
  std::ranges::sort(sorted);
  return std::clamp(kLimitOverUsual * sorted[(sorted.size() - 1) / 2], kLeastLimit, kMostLimit);
}

// The seconds, and the digit before them.
std::vector<bool> Stillness::Clock(int columns) const {
  constexpr int kColumnsPerDigit = 60;  // Of the view's.
  const int digit = columns / kColumnsPerDigit + 1;
  std::vector<bool> clock(ticked_.size());
  for (int i = 0; i < std::ssize(ticked_); ++i) {
    if (std::popcount(ticked_[i]) >= kLeastTicksOfEight)
      std::fill(clock.begin() + i - std::min(i % columns, digit), clock.begin() + i + 1, true);
  }
  if (std::ranges::count(clock, true) * kClocksInView > clock.size())
    clock.assign(clock.size(), false);
  return clock;
}

bool Stillness::Holds(const std::optional<Strokes>& strokes) {
  if (!strokes) return false;
  const std::vector<float>& strongest = strokes->strongest;
  if (ticked_.size() != strongest.size()) ticked_.assign(strongest.size(), 0);
  const float limit = Limit();
  const std::vector<bool> clock = Clock(strokes->columns);
  float most = 0;
  for (size_t i = 0; i < strongest.size(); ++i) {
    if (!clock[i]) most = std::max(most, strongest[i]);
    ticked_[i] = ticked_[i] << 1 | (strongest[i] > limit && InMargin(*strokes, i) ? 1 : 0);
  }
  if (most <= kMostLimit) usual_.push_back(most);
  if (usual_.size() > kUsualGroups) usual_.pop_front();
  return most <= limit;
}

}  // namespace eyelid
