#include "addons/wake/receiver_message.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <ranges>

namespace eyelid::addons {
namespace {

using Json = nlohmann::json;

// This limit is several times the most that a gateway sends about one device.
constexpr size_t kMaxJsonBytes = 8 << 10;
constexpr std::array<std::string_view, 7> kOnWords = {"on",   "true",     "1",     "yes",
                                                      "open", "detected", "motion"};
constexpr std::array<std::string_view, 7> kOffWords = {"off",    "false", "0",        "no",
                                                       "closed", "clear", "no_motion"};

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator))
    parts.push_back(TrimAndLower({part.begin(), part.end()}));
  return parts;
}

Json ParseJson(std::string_view text) {
  return text.size() <= kMaxJsonBytes ? Json::parse(text, nullptr, false) : Json();
}

ReceiverMessage ParseDeviceMessage(const std::string& receiver, const std::string& device,
                                   std::string_view payload) {
  ReceiverMessage message{
      .kind = ReceiverMessage::Kind::kReading, .receiver = receiver, .keys = {TagKey(device)}};
  const Json json = ParseJson(payload);
  for (const char* field : {"id", "mac", "name", "uuid"}) {
    if (json.contains(field) && json[field].is_string())
      message.keys.push_back(TagKey(json[field].get_ref<const std::string&>()));
  }
  if (json.contains("rssi") && json["rssi"].is_number()) {
    message.rssi_dbm = json["rssi"].get<double>();
  } else {
    message.kind = ReceiverMessage::Kind::kMalformed;
  }
  return message;
}

ReceiverMessage ParseStatusMessage(const std::string& receiver, std::string_view payload) {
  return {.kind = TrimAndLower(payload) == "offline" ? ReceiverMessage::Kind::kGone
                                                     : ReceiverMessage::Kind::kHeartbeat,
          .receiver = receiver};
}

std::optional<bool> ParseOnOffWord(std::string_view text) {
  const std::string word = TrimAndLower(text);
  if (std::ranges::find(kOnWords, word) != kOnWords.end()) return true;
  if (std::ranges::find(kOffWords, word) != kOffWords.end()) return false;
  return std::nullopt;
}

}  // namespace

std::string TagKey(std::string_view name) {
  std::string key = TrimAndLower(name);
  std::erase_if(key, [](char letter) { return letter == ':' || letter == '-'; });
  return key;
}

std::vector<std::string> ReceiverFilters() {
  return {"espresense/devices/+/+",
          "espresense/rooms/+/status",
          "espresense/rooms/+/telemetry",
          "+/+/BTtoMQTT/+",
          "+/+/SYStoMQTT",
          "+/+/LWT"};
}

std::optional<ReceiverMessage> ParseMessage(std::string_view topic, std::string_view payload) {
  const std::vector<std::string> parts = Split(topic, '/');
  if (parts.size() == 4 && parts[0] == "espresense") {
    if (parts[1] == "devices") return ParseDeviceMessage(parts[3], parts[2], payload);
    if (parts[1] == "rooms") return ParseStatusMessage(parts[2], payload);
  }
  if (parts.size() == 4 && parts[2] == "bttomqtt")
    return ParseDeviceMessage(parts[1], parts[3], payload);
  if (parts.size() == 3 && (parts[2] == "systomqtt" || parts[2] == "lwt"))
    return ParseStatusMessage(parts[1], payload);
  return std::nullopt;
}

ReceiverMessage ParseLine(std::string_view line) {
  constexpr size_t kMaxFields = 4;
  ReceiverMessage message{.receiver = std::string(kLineReceiver)};
  std::string text = TrimAndLower(line);
  if (text.empty() || text.starts_with('#')) return message;
  std::ranges::replace(text, '\t', ',');
  std::vector<std::string> fields = Split(text, text.find(',') != std::string::npos ? ',' : ' ');
  std::erase(fields, "");
  std::ranges::reverse(fields);
  message.kind = ReceiverMessage::Kind::kMalformed;
  if (fields.empty() || fields.size() > kMaxFields) return message;
  message.rssi_dbm = ParseNumber(fields[0]);
  if (fields.size() == kMaxFields) message.time_s = ParseNumber(fields.back());
  if (!message.rssi_dbm || (fields.size() == kMaxFields && !message.time_s)) return message;
  message.kind = ReceiverMessage::Kind::kReading;
  if (fields.size() > 1) message.keys = {TagKey(fields[1])};
  if (fields.size() > 2) message.receiver += "/" + fields[2];
  return message;
}

std::optional<bool> ParseSwitch(std::string_view payload) {
  const Json json = ParseJson(payload);
  std::optional<bool> on = ParseOnOffWord(payload);
  for (const char* field : {"occupancy", "motion", "presence", "state"}) {
    if (!json.contains(field) || !json[field].is_primitive()) continue;
    const Json& value = json[field];
    on = std::max(on, ParseOnOffWord(value.is_string() ? value.get<std::string>() : value.dump()));
  }
  return on;
}

}  // namespace eyelid::addons
