#include "addons/wake/receivers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "addons/radio/rssi_filter.h"
#include "base/url.h"

namespace eyelid::addons {
namespace {

constexpr int kGapsOfSilence = 3;
constexpr Time kMinGap = 5s;
constexpr Time kGapsForgotten = std::chrono::hours(1);
constexpr int kRefusalsOfGarbling = 5;
constexpr size_t kPausesOfBursts = 3;
// A line's own time may be this far from the clock.
constexpr double kMaxAgeS = 5;

}  // namespace

void Receivers::Receiver::Note(ReceiverMessage::Kind kind, Time now) {
  const Time gap = std::chrono::abs(now - std::exchange(heard, now));
  // One outage must not pass for its usual rate, so that only grows by steps.
  if (!gone) {
    const Time step = kGapsOfSilence * std::max(longest_gap, kMinGap);
    const Time faded =
        FromSeconds(Seconds(longest_gap) * std::exp(-Seconds(gap) / Seconds(kGapsForgotten)));
    longest_gap = std::max(faded, std::min({gap, step, kSlowestInterval}));
  }
  gone = kind == ReceiverMessage::Kind::kGone;
  if (kind != ReceiverMessage::Kind::kHeartbeat) return;
  if (last_heartbeat) heartbeats.Add(std::min(now - *last_heartbeat, kSlowestInterval));
  last_heartbeat = now;
}

// When a tag and every other device go quiet together, again and again, it is the receiver that
// rests.
void Receivers::Receiver::NoteScan(bool of_tag, Time now) {
  const Time gap = now - scanned;
  if (hears_others && scanned - heard_tag < kMinSilence && gap > kMinSilence &&
      gap <= kSlowestInterval) {
    pauses.Add(gap);
    resumed = now;
  } else if (std::chrono::abs(now - resumed) > kSlowestInterval) {
    pauses = {};
  }
  scanned = now;
  hears_others = hears_others || !of_tag;
  if (!of_tag) return;
  heard_tag = now;
  refusals = 0;
}

Time Receivers::Receiver::Pause() const {
  return pauses.size() >= kPausesOfBursts ? pauses.value().value_or(Time{}) : Time{};
}

Receivers::Receivers(const WakeOptions& options, const std::vector<std::string>& known, Time now) {
  for (const std::string& tag : options.tags) tag_keys_.push_back(TagKey(tag));
  for (const std::string& receiver : options.receivers) allowed_.push_back(TrimAndLower(receiver));
  for (const std::string& receiver : known) receivers_.push_back({.name = receiver, .heard = now});
}

void Receivers::Clear() {
  receivers_.clear();
  filter_ = {};
}

bool Receivers::Allows(const std::string& name) const {
  return allowed_.empty() ||
         std::ranges::find(allowed_, name.substr(name.find('/') + 1)) != allowed_.end();
}

std::optional<Reading> Receivers::Parse(const ReceiverMessage& dispatch, bool retained, Time now) {
  const ReadingCounts before = counts_;
  std::optional<Reading> reading = Check(dispatch, retained, now);
  const bool refused = counts_.Ignored() - counts_.duplicate > before.Ignored() - before.duplicate;
  if ((retained && dispatch.kind != ReceiverMessage::Kind::kGone) ||
      counts_.duplicate > before.duplicate)
    return reading;
  // An empty line speaks for all on standard input.
  const bool for_all =
      dispatch.kind == ReceiverMessage::Kind::kHeartbeat && dispatch.receiver == kLineReceiver;
  for (Receiver& receiver : receivers_) {
    if (receiver.name != dispatch.receiver && !for_all) continue;
    if (refused) {
      receiver.refusals = std::min(receiver.refusals + 1, kRefusalsOfGarbling);
      receiver.refused = now;
    }
    if (refused || dispatch.kind == ReceiverMessage::Kind::kMalformed) continue;
    receiver.Note(dispatch.kind, now);
    if (dispatch.kind == ReceiverMessage::Kind::kReading)
      receiver.NoteScan(reading.has_value(), now);
    if (reading) reading->pause = receiver.Pause();
  }
  return reading;
}

bool Receivers::IsUnusable(size_t receiver, Time now) const {
  const Receiver& one = receivers_[receiver];
  return one.refusals == kRefusalsOfGarbling &&
         std::chrono::abs(now - one.refused) < kSlowestInterval;
}

std::optional<Reading> Receivers::Check(const ReceiverMessage& dispatch, bool retained, Time now) {
  const auto ignore = [](int64_t& count) {
    ++count;
    return std::nullopt;
  };
  if (dispatch.kind == ReceiverMessage::Kind::kHeartbeat ||
      dispatch.kind == ReceiverMessage::Kind::kGone)
    return std::nullopt;
  auto tag = std::ranges::find_first_of(tag_keys_, dispatch.keys);
  if (dispatch.keys.empty()) {
    if (tag_keys_.size() != 1 || dispatch.kind == ReceiverMessage::Kind::kMalformed)
      return ignore(counts_.malformed);
    tag = tag_keys_.begin();
  }
  if (tag == tag_keys_.end() || !Allows(dispatch.receiver)) return std::nullopt;
  if (!dispatch.rssi_dbm || dispatch.receiver.empty() || dispatch.receiver.size() > kMaxNameLength)
    return ignore(counts_.malformed);
  const double age_s = Seconds(now) - dispatch.time_s.value_or(Seconds(now));
  if (!IsPossibleRssi(*dispatch.rssi_dbm) || age_s < -kMaxAgeS) return ignore(counts_.impossible);
  if (retained || age_s > kMaxAgeS) return ignore(counts_.stale);

  const size_t receiver =
      std::ranges::find(receivers_, dispatch.receiver, &Receiver::name) - receivers_.begin();
  if (receiver == kMaxReceivers) return ignore(counts_.impossible);
  if (receiver == receivers_.size()) receivers_.push_back({.name = dispatch.receiver});
  Reading reading{.time = dispatch.time_s ? FromSeconds(*dispatch.time_s) : now,
                  .tag = static_cast<size_t>(tag - tag_keys_.begin()),
                  .receiver = receiver,
                  .rssi_dbm = static_cast<float>(*dispatch.rssi_dbm)};
  if (!filter_.Admit(reading, counts_)) return std::nullopt;
  reading.time = now;
  return reading;
}

std::optional<Time> Receivers::Silence(size_t receiver, Time now) const {
  const Receiver& one = receivers_[receiver];
  const Time silence = std::chrono::abs(now - one.heard);
  const Time usual = std::max({kMinGap, one.longest_gap, one.heartbeats.value().value_or(Time{})});
  return one.gone || silence > kGapsOfSilence * usual ? std::optional(silence) : std::nullopt;
}

}  // namespace eyelid::addons
