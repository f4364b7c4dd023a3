#include "addons/wake/frigate_counts.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "addons/radio/reading.h"
#include "vision/types/labels.h"

namespace eyelid::addons {
namespace {

constexpr std::string_view kActiveSuffix = "/active";
// Frigate adds this to the label of an object that it has recognised, such as a known face.
constexpr std::string_view kVerifiedSuffix = "-verified";

std::string WithoutSuffix(const std::string& text, std::string_view suffix) {
  return text.substr(0, text.size() - (text.ends_with(suffix) ? suffix.size() : 0));
}

// A parked car must not keep the camera on, but a stationary person must.
bool CountsOnlyIfActive(const std::string& label) {
  return vision::KindOf(label) == vision::Kind::kVehicle;
}

}  // namespace

bool FrigateCounts::IsWanted(const std::string& label) const {
  const vision::Kind kind = vision::KindOf(label);
  if (find_.empty()) return kind != vision::Kind::kOther;
  return std::ranges::any_of(find_, [&](const std::string& given) {
    const std::string name = TrimAndLower(given);
    const bool group = name == "person" || name == "vehicle" || name == "animal";
    return name == label || (group && vision::KindOf(name) == kind);
  });
}

void FrigateCounts::ReadCount(const std::string& topic, const std::string& payload) {
  const std::optional<double> count = ParseNumber(TrimAndLower(payload));
  if (!count) return;
  if (topic == "all" && *count == 0) {
    present_.clear();
    complete_ = true;
  }
  const std::string label = WithoutSuffix(topic, kActiveSuffix);
  if (IsWanted(label) && (label != topic) == CountsOnlyIfActive(label))
    present_[label] = *count > 0;
}

void FrigateCounts::ReadActivity(const std::string& camera, const std::string& payload) try {
  const auto activity = nlohmann::json::parse(payload);
  // A camera has no list until Frigate has processed one of its frames.
  const nlohmann::json& objects = activity.at(camera).at("objects");
  if (!objects.is_array()) return;
  std::map<std::string, bool> present;
  for (const nlohmann::json& object : objects) {
    const std::string label = WithoutSuffix(object.at("label").get<std::string>(), kVerifiedSuffix);
    if (IsWanted(label) && !(CountsOnlyIfActive(label) && object.value("stationary", false)))
      present[label] = true;
  }
  present_ = std::move(present);
  complete_ = true;
} catch (const nlohmann::json::exception&) {
  return;
}

void FrigateCounts::Reset() {
  present_.clear();
  complete_ = false;
}

bool FrigateCounts::AnyPresent() const {
  return std::ranges::any_of(present_, [](const auto& entry) { return entry.second; });
}

bool FrigateCounts::Known() const {
  const auto has_count = [&](const std::string& given) {
    return present_.contains(TrimAndLower(given));
  };
  return complete_ || (!find_.empty() && std::ranges::all_of(find_, has_count));
}

}  // namespace eyelid::addons
