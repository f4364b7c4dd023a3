#include "addons/wake/triggers.h"

#include <algorithm>
#include <ranges>

#include "addons/wake/receiver_message.h"

namespace eyelid::addons {
namespace {

// A message that says neither on nor off, such as a doorbell's, keeps the camera awake this long.
constexpr Time kPulseHold = 30s;
// A message that says on keeps the camera awake this long at most, in case the off is lost.
constexpr Time kMaxHold = std::chrono::minutes(10);
// A hold lasts at least this long, because whoever set off the trigger may not be in view yet.
constexpr Time kMinHold = 10s;
constexpr size_t kMaxHolds = 256;

bool Covers(const TimeSpan& hold, Time now) { return now >= hold.start && now < hold.end; }

}  // namespace

void Triggers::Read(const transport::Message& message, Time now) {
  if (std::ranges::none_of(filters_, [&](const std::string& filter) {
        return transport::TopicMatches(filter, message.topic);
      }))
    return;
  std::erase_if(holds_, [&](const auto& entry) { return !Covers(entry.second, now); });
  const std::optional<bool> on = ParseSwitch(message.payload);
  if (!on.value_or(true)) {
    if (const auto hold = holds_.find(message.topic); hold != holds_.end())
      hold->second.end = hold->second.start + kMinHold;
    return;
  }
  if (!on && message.delivery == transport::Message::Delivery::kRetained) return;
  has_fired_ = true;
  if (holds_.size() == kMaxHolds) holds_.erase(holds_.begin());
  holds_[message.topic] = {.start = now, .end = now + (on ? kMaxHold : kPulseHold)};
}

bool Triggers::Firing(Time now) const {
  return std::ranges::any_of(std::views::values(holds_),
                             [&](const TimeSpan& hold) { return Covers(hold, now); });
}

}  // namespace eyelid::addons
