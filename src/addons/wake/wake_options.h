#pragma once

#include <string>
#include <vector>

namespace eyelid::addons {

// What wakes one camera. With no tag and no trigger, it never sleeps.
struct WakeOptions {
  std::vector<std::string> tags;
  std::vector<std::string> receivers;  // Empty for all that hear a tag.
  std::vector<std::string> triggers;   // MQTT topics.
  bool standard_input = false;         // Readings come there, and not from the broker.
  std::string power_on;                // Shell commands.
  std::string power_off;

  [[nodiscard]] bool Sleeps() const { return !tags.empty() || !triggers.empty(); }
  [[nodiscard]] bool UsesBroker() const {
    return !triggers.empty() || (!tags.empty() && !standard_input);
  }
  // With each setting of `other` in place of its own.
  [[nodiscard]] WakeOptions OverriddenBy(const WakeOptions& other) const;
  void Validate() const;  // Throws std::invalid_argument.
  bool operator==(const WakeOptions&) const = default;
};

}  // namespace eyelid::addons
