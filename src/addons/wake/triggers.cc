#include "addons/wake/triggers.h"

#include <algorithm>
#include <ranges>

#include "addons/wake/receiver_message.h"

namespace eyelid::addons {
namespace {

// For a message that says neither on nor off, such as a doorbell's.
constexpr Time kPulseHold = 30s;
// For one that says on, in case its off is lost.
constexpr Time kLongestHold = std::chrono::minutes(10);
// Whoever set it off may not be in view yet.
constexpr Time kShortestHold = 10s;
constexpr size_t kMaxHolds = 256;

bool Covers(const TimeSpan& hold, Time now) { return now >= hold.start && now < hold.end; }

}  // namespace

void Triggers::Read(const transport::Message& post, Time now) {
  if (std::ranges::none_of(filters_, [&](const std::string& filter) {
        return transport::TopicMatches(filter, post.topic);
      }))
    return;
  std::erase_if(holds_, [&](const auto& entry) { return !Covers(entry.second, now); });
  const std::optional<bool> on = ParseSwitch(post.payload);
  if (!on.value_or(true)) {
    if (const auto hold = holds_.find(post.topic); hold != holds_.end())
      hold->second.end = hold->second.start + kShortestHold;
    return;
  }
  if (!on && post.delivery == transport::Message::Delivery::kRetained) return;
  has_fired_ = true;
  if (holds_.size() == kMaxHolds) holds_.erase(holds_.begin());
  holds_[post.topic] = {.start = now, .end = now + (on ? kLongestHold : kPulseHold)};
}

bool Triggers::Firing(Time now) const {
  return std::ranges::any_of(std::views::values(holds_),
                             [&](const TimeSpan& hold) { return Covers(hold, now); });
}

}  // namespace eyelid::addons
