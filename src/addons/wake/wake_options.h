#pragma once

#include <string>
#include <vector>

namespace eyelid::addons {

// The settings for what wakes one camera. With no tag and no trigger, the camera never sleeps.
struct WakeOptions {
  std::vector<std::string> tags;
  // The receivers to use. If empty, all that hear a tag are used.
  std::vector<std::string> receivers;
  std::vector<std::string> triggers;  // The MQTT topics that wake the camera.
  // True if readings come from standard input, and not from the broker.
  bool standard_input = false;
  // The shell commands that switch the camera's power on and off.
  std::string power_on;
  std::string power_off;

  [[nodiscard]] bool Sleeps() const { return !tags.empty() || !triggers.empty(); }
  [[nodiscard]] bool UsesBroker() const {
    return !triggers.empty() || (!tags.empty() && !standard_input);
  }
  // Returns these options, with each setting that `other` gives taking precedence.
  [[nodiscard]] WakeOptions OverriddenBy(const WakeOptions& other) const;
  void Validate() const;  // Throws std::invalid_argument.
  bool operator==(const WakeOptions&) const = default;
};

}  // namespace eyelid::addons
