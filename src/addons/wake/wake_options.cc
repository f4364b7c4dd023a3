#include "addons/wake/wake_options.h"

#include <fmt/format.h>

#include <set>
#include <stdexcept>

#include "addons/wake/receiver_message.h"
#include "base/url.h"
#include "transport/bus.h"

namespace eyelid::addons {

WakeOptions WakeOptions::OverriddenBy(const WakeOptions& other) const {
  const auto either = [&](auto member) {
    return (other.*member).empty() ? this->*member : other.*member;
  };
  return {.tags = either(&WakeOptions::tags),
          .receivers = either(&WakeOptions::receivers),
          .triggers = either(&WakeOptions::triggers),
          .standard_input = standard_input || other.standard_input,
          .power_on = either(&WakeOptions::power_on),
          .power_off = either(&WakeOptions::power_off)};
}

void WakeOptions::Validate() const {
  const auto require = [](bool holds, const std::string& rule) {
    if (!holds) throw std::invalid_argument(rule);
  };
  require(Sleeps() || *this == WakeOptions(),
          "a camera sleeps only with something to wake it: give a --wake-tag or a --wake-trigger");
  require(!tags.empty() || (!standard_input && receivers.empty()),
          "receivers and standard input are for readings: give a --wake-tag too");
  require(power_off.empty() || !power_on.empty(), "--power-off needs a --power-on");
  require(tags.size() <= kMaxTags, fmt::format("a camera may have up to {} tags", kMaxTags));
  std::set<std::string> keys;
  for (const std::string& tag : tags) {
    ValidateName(TrimAndLower(tag), "a tag's name");
    require(keys.insert(TagKey(tag)).second, fmt::format("the tag {:?} is given twice", tag));
  }
  for (const std::string& topic : triggers)
    require(transport::IsTopicFilter(topic),
            fmt::format("the trigger {:?} is not an MQTT topic", topic));
}

}  // namespace eyelid::addons
