#pragma once

// What receivers and triggers send. docs/wake.md lists the forms.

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
  std::vector<std::string> keys;  // That its device goes by. None stands for the only tag.
  std::optional<double> rssi_dbm;
  std::optional<double> time_s;  // Since 1970.
};

// The name of the receiver on standard input, and the start of those that lines name.
inline constexpr std::string_view kLineReceiver = "stdin";

// Equal for the spellings of one tag's name or address.
std::string TagKey(std::string_view name);

// The topics of ESPresense, OpenMQTTGateway and Theengs.
std::vector<std::string> ReceiverFilters();
// Nothing if the topic is no receiver's.
std::optional<ReceiverMessage> ParseMessage(std::string_view topic, std::string_view payload);
ReceiverMessage ParseLine(std::string_view line);

// What a trigger says, if it says on or off.
std::optional<bool> ParseSwitch(std::string_view payload);

}  // namespace eyelid::addons
