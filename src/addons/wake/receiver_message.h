#pragma once

// This header parses what receivers and triggers send. docs/wake.md lists the formats.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "addons/radio/reading.h"

namespace eyelid::addons {

// One message from a receiver.
struct ReceiverMessage {
  enum class Kind : uint8_t { kReading, kMalformed, kHeartbeat, kGone };

  Kind kind = Kind::kHeartbeat;
  std::string receiver;
  // The keys that identify the device. No keys means the camera's only tag.
  std::vector<std::string> keys;
  std::optional<double> rssi_dbm;
  std::optional<double> time_s;  // The reading's own timestamp, in seconds since 1970.
};

// The name of the receiver on standard input. It also prefixes any receiver that a line names.
inline constexpr std::string_view kLineReceiver = "stdin";

// Returns a key that is the same for every spelling of one tag's name or address.
std::string TagKey(std::string_view name);

// Returns the MQTT topic filters for ESPresense, OpenMQTTGateway and Theengs.
std::vector<std::string> ReceiverFilters();
// Returns nothing if the topic is not a receiver's.
std::optional<ReceiverMessage> ParseMessage(std::string_view topic, std::string_view payload);
ReceiverMessage ParseLine(std::string_view line);

// Returns whether a trigger's payload means on or off, or nothing if it means neither.
std::optional<bool> ParseSwitch(std::string_view payload);

}  // namespace eyelid::addons
