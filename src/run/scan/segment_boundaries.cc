#include "run/scan/segment_boundaries.h"

namespace eyelid::run {
namespace {

// Clocks count whole seconds, and recorders drop or repeat up to a keyframe interval between files.
// Within a file too, only a break longer than this counts as a gap.
constexpr Time kClockSlack = 5s;
constexpr Time kStampSlack = 1s;

}  // namespace

std::optional<Time> StartAfter(const storage::FileRecord& before, const storage::FileRecord& next,
                               Time first_frame) {
  const std::optional<WallClock>& then = before.file.start;
  const std::optional<WallClock>& now = next.file.start;
  const Time length = before.boundary.length;
  Time apart{};
  Time slack = kClockSlack;
  // Files cut from one recording may all bear its date.
  if (then && now && then->reading != now->reading) {
    apart = now->reading - then->reading;
  } else if (before.boundary.first_stamp && next.boundary.first_stamp) {
    apart = *next.boundary.first_stamp - *before.boundary.first_stamp;
    slack = kStampSlack;
  }
  if (!before.file.failure.empty() || apart <= length / 2 ||
      std::chrono::abs(apart + first_frame - length) > slack)
    return std::nullopt;
  return before.boundary.start + std::max(apart, length);
}

bool WasNextTo(const storage::SegmentBoundary& before, const storage::SegmentBoundary& next) {
  const Time gap = next.start - before.start - before.length;
  return next.continues && gap >= Time{} && gap <= kClockSlack;
}

}  // namespace eyelid::run
