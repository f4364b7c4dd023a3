#include "addons/wake/receivers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "addons/radio/rssi_filter.h"
#include "base/url.h"

namespace eyelid::addons {
namespace {

constexpr int kGapsUntilSilent = 3;
constexpr Time kMinGap = 5s;
constexpr Time kGapDecayTime = std::chrono::hours(1);
constexpr int kRejectionsUntilUnusable = 5;
constexpr size_t kMinPausesForBursts = 3;
// A line's own timestamp may be this far from the clock.
constexpr double kMaxAgeS = 5;

}  // namespace

void Receivers::Receiver::OnMessage(ReceiverMessage::Kind kind, Time now) {
  const Time gap = std::chrono::abs(now - std::exchange(last_message, now));
  // A single outage must not be taken for the usual gap, so the maximum gap grows only in steps.
  if (!offline) {
    const Time step = kGapsUntilSilent * std::max(max_gap, kMinGap);
    const Time decayed =
        FromSeconds(Seconds(max_gap) * std::exp(-Seconds(gap) / Seconds(kGapDecayTime)));
    max_gap = std::max(decayed, std::min({gap, step, kSlowestInterval}));
  }
  offline = kind == ReceiverMessage::Kind::kGone;
  if (kind != ReceiverMessage::Kind::kHeartbeat) return;
  if (last_heartbeat) heartbeats.Add(std::min(now - *last_heartbeat, kSlowestInterval));
  last_heartbeat = now;
}

// When a tag and every other device repeatedly go quiet together, the receiver is pausing between
// scans.
void Receivers::Receiver::OnScan(bool is_tag, Time now) {
  const Time gap = now - last_scan;
  if (hears_others && last_scan - last_tag_reading < kMinSilence && gap > kMinSilence &&
      gap <= kSlowestInterval) {
    pauses.Add(gap);
    last_resumed = now;
  } else if (std::chrono::abs(now - last_resumed) > kSlowestInterval) {
    pauses = {};
  }
  last_scan = now;
  hears_others = hears_others || !is_tag;
  if (!is_tag) return;
  last_tag_reading = now;
  rejections = 0;
}

Time Receivers::Receiver::Pause() const {
  return pauses.size() >= kMinPausesForBursts ? pauses.value().value_or(Time{}) : Time{};
}

Receivers::Receivers(const WakeOptions& options, const std::vector<std::string>& known, Time now) {
  for (const std::string& tag : options.tags) tag_keys_.push_back(TagKey(tag));
  for (const std::string& receiver : options.receivers) allowed_.push_back(TrimAndLower(receiver));
  for (const std::string& receiver : known)
    receivers_.push_back({.name = receiver, .last_message = now});
}

void Receivers::Clear() {
  receivers_.clear();
  filter_ = {};
}

bool Receivers::Allows(const std::string& name) const {
  return allowed_.empty() ||
         std::ranges::find(allowed_, name.substr(name.find('/') + 1)) != allowed_.end();
}

std::optional<Reading> Receivers::Parse(const ReceiverMessage& message, bool retained, Time now) {
  const ReadingCounts before = counts_;
  std::optional<Reading> reading = ToReading(message, retained, now);
  const bool rejected = counts_.Ignored() - counts_.duplicate > before.Ignored() - before.duplicate;
  if ((retained && message.kind != ReceiverMessage::Kind::kGone) ||
      counts_.duplicate > before.duplicate)
    return reading;
  // An empty line is a heartbeat for every receiver on standard input.
  const bool for_all =
      message.kind == ReceiverMessage::Kind::kHeartbeat && message.receiver == kLineReceiver;
  for (Receiver& receiver : receivers_) {
    if (receiver.name != message.receiver && !for_all) continue;
    if (rejected) {
      receiver.rejections = std::min(receiver.rejections + 1, kRejectionsUntilUnusable);
      receiver.last_rejected = now;
    }
    if (rejected || message.kind == ReceiverMessage::Kind::kMalformed) continue;
    receiver.OnMessage(message.kind, now);
    if (message.kind == ReceiverMessage::Kind::kReading) receiver.OnScan(reading.has_value(), now);
    if (reading) reading->pause = receiver.Pause();
  }
  return reading;
}

bool Receivers::IsUnusable(size_t receiver, Time now) const {
  const Receiver& one = receivers_[receiver];
  return one.rejections == kRejectionsUntilUnusable &&
         std::chrono::abs(now - one.last_rejected) < kSlowestInterval;
}

std::optional<Reading> Receivers::ToReading(const ReceiverMessage& message, bool retained,
                                            Time now) {
  const auto ignore = [](int64_t& count) {
    ++count;
    return std::nullopt;
  };
  if (message.kind == ReceiverMessage::Kind::kHeartbeat ||
      message.kind == ReceiverMessage::Kind::kGone)
    return std::nullopt;
  auto tag = std::ranges::find_first_of(tag_keys_, message.keys);
  if (message.keys.empty()) {
    if (tag_keys_.size() != 1 || message.kind == ReceiverMessage::Kind::kMalformed)
      return ignore(counts_.malformed);
    tag = tag_keys_.begin();
  }
  if (tag == tag_keys_.end() || !Allows(message.receiver)) return std::nullopt;
  if (!message.rssi_dbm || message.receiver.empty() || message.receiver.size() > kMaxNameLength)
    return ignore(counts_.malformed);
  const double age_s = Seconds(now) - message.time_s.value_or(Seconds(now));
  if (!IsPossibleRssi(*message.rssi_dbm) || age_s < -kMaxAgeS) return ignore(counts_.impossible);
  if (retained || age_s > kMaxAgeS) return ignore(counts_.stale);

  const size_t receiver =
      std::ranges::find(receivers_, message.receiver, &Receiver::name) - receivers_.begin();
  if (receiver == kMaxReceivers) return ignore(counts_.impossible);
  if (receiver == receivers_.size()) receivers_.push_back({.name = message.receiver});
  Reading reading{.time = message.time_s ? FromSeconds(*message.time_s) : now,
                  .tag = static_cast<size_t>(tag - tag_keys_.begin()),
                  .receiver = receiver,
                  .rssi_dbm = static_cast<float>(*message.rssi_dbm)};
  if (!filter_.Admit(reading, counts_)) return std::nullopt;
  reading.time = now;
  return reading;
}

std::optional<Time> Receivers::Silence(size_t receiver, Time now) const {
  const Receiver& one = receivers_[receiver];
  const Time silence = std::chrono::abs(now - one.last_message);
  const Time usual = std::max({kMinGap, one.max_gap, one.heartbeats.value().value_or(Time{})});
  return one.offline || silence > kGapsUntilSilent * usual ? std::optional(silence) : std::nullopt;
}

}  // namespace eyelid::addons
