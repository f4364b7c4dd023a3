#include "live/reports.h"

#include <algorithm>

namespace eyelid {
namespace {

std::optional<double> Saved(int64_t spent, int64_t whole) {
  if (whole <= 0) return std::nullopt;
  return std::max(0.0, 1 - static_cast<double>(spent) / static_cast<double>(whole));
}

}  // namespace

void Census::Take(const Status& status, bool known_boot) {
  if (boot_ != status.boot) {
    last_ = known_boot && !boot_ ? status.counts : CameraCounts();
    last_.dropped = 0;  // Most are dropped while the hub is away, and must still be shown.
  }
  boot_ = status.boot;
  const auto add = [&]<typename Count>(Count CameraCounts::* count) {
    // Half of the range, so that no sequence of statuses can overflow it.
    constexpr auto kMost = static_cast<Count>(INT64_MAX / 2);
    counts_.*count =
        std::min(kMost, counts_.*count + std::max(Count{}, status.counts.*count - last_.*count));
  };
  for (const auto count :
       {&CameraCounts::analysed, &CameraCounts::dropped, &CameraCounts::stream_bytes,
        &CameraCounts::sent_bytes, &CameraCounts::skipped, &CameraCounts::audits}) {
    add(count);
  }
  add(&CameraCounts::usual_checks);
  last_ = status.counts;
}

void Census::NoteTaught(const Observation& observation) {
  ++taught_;
  if (observation.reason == Reason::kAudit) ++checked_;
  if (observation.IsMiss()) ++occupied_;
}

// A find counts in full even if the rate was raised, which errs towards more misses.
Audit Census::audit() const {
  const double answered =
      counts_.audits > 0
          ? std::min(1.0, static_cast<double>(checked_) / static_cast<double>(counts_.audits))
          : 0;
  const double checks = counts_.usual_checks * answered;
  return {.skipped = counts_.skipped,
          .checked = checks > 0 ? checked_ : 0,
          .occupied = occupied_,
          .usual_checks = checks,
          .usual_finds = static_cast<double>(occupied_)};
}

std::optional<double> Census::CallsSaved() const { return Saved(taught_, counts_.analysed); }
std::optional<double> Census::BytesSaved() const {
  return Saved(counts_.sent_bytes, counts_.stream_bytes);
}

}  // namespace eyelid
