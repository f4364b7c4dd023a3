#include "run/live_hub/reports.h"

#include <algorithm>

namespace eyelid::run {
namespace {

std::optional<double> Saved(double spent, int64_t whole) {
  if (whole <= 0) return std::nullopt;
  return std::max(0.0, 1 - spent / static_cast<double>(whole));
}

}  // namespace

void CameraStats::OnStatus(const CameraStatus& status, bool known_boot) {
  if (boot_ != status.boot) {
    last_ = known_boot && !boot_ ? status.counts : CameraCounts();
    last_.dropped = 0;  // Most drops happen while the hub is offline, and must still be shown.
  }
  boot_ = status.boot;
  const auto add = [&]<typename Count>(Count CameraCounts::* count) {
    // The cap is half of the range, so that no sequence of statuses can overflow a count.
    constexpr auto kMaxCount = static_cast<Count>(INT64_MAX / 2);
    counts_.*count = std::min(
        kMaxCount, counts_.*count + std::max(Count{}, status.counts.*count - last_.*count));
  };
  for (const auto count :
       {&CameraCounts::analysed, &CameraCounts::dropped, &CameraCounts::stream_bytes,
        &CameraCounts::sent_bytes, &CameraCounts::skipped, &CameraCounts::audits}) {
    add(count);
  }
  add(&CameraCounts::base_rate_checks);
  last_ = status.counts;
}

void CameraStats::OnAnswered(const pipeline::Observation& observation) {
  ++taught_;
  if (observation.reason == pipeline::SendReason::kAudit) ++checked_;
  if (observation.IsMiss()) ++occupied_;
}

void CameraStats::OnReceived(size_t bytes) {
  ++received_;
  received_bytes_ += static_cast<int64_t>(bytes);
}

void CameraStats::OnDropped() {
  ++counts_.dropped;
  ++dropped_at_hub_;
}

void CameraStats::SetWaiting(int64_t at_hub, int64_t at_camera) {
  waiting_at_hub_ = at_hub;
  waiting_at_camera_ = at_camera;
}

// An audit miss counts in full even if the audit rate was raised, which errs towards more misses.
pipeline::AuditCounts CameraStats::audit() const {
  const double answered =
      counts_.audits > 0
          ? std::min(1.0, static_cast<double>(checked_) / static_cast<double>(counts_.audits))
          : 0;
  const double checks = counts_.base_rate_checks * answered;
  return {.skipped = counts_.skipped,
          .checked = checks > 0 ? checked_ : 0,
          .occupied = occupied_,
          .base_rate_checks = checks,
          .base_rate_finds = static_cast<double>(occupied_)};
}

std::optional<double> CameraStats::CallsSaved() const {
  const int64_t unanswered = counts_.dropped + waiting_at_hub_ + waiting_at_camera_;
  return Saved(static_cast<double>(taught_ + unanswered), counts_.analysed);
}

// A frame that has not arrived is assumed to have the mean size of those that have.
std::optional<double> CameraStats::BytesSaved() const {
  const auto unsent = static_cast<double>(counts_.dropped - dropped_at_hub_ + waiting_at_camera_);
  const double mean_bytes =
      static_cast<double>(received_bytes_) / static_cast<double>(std::max<int64_t>(received_, 1));
  return Saved(static_cast<double>(counts_.sent_bytes) + unsent * mean_bytes, counts_.stream_bytes);
}

}  // namespace eyelid::run
