#include "run/live_hub/notifier.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "output/report/results_json.h"

namespace eyelid::run {
namespace {

std::string KeyOf(const Occupancy::Reading& reading) {
  return (reading.zone.empty() ? "" : IdFromName(reading.zone) + "_") + IdFromName(reading.term) +
         (reading.active ? "_active" : "");
}

std::string TitleOf(const Occupancy::Reading& reading) {
  std::string title = (reading.zone.empty() ? "" : reading.zone + " ") + reading.term +
                      (reading.active ? " active" : " occupancy");
  title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
  return title;
}

// Whole percentages keep each frame from being a change. They are rounded down, since the saving is
// never complete.
Json Percent(std::optional<double> share) {
  return share ? Json(static_cast<int>(std::min(*share, 0.99) * 100)) : Json();
}

std::string State(const CameraReport& camera) {
  const auto on = [](bool holds) { return holds ? "ON" : "OFF"; };
  Json state = {{"watching", on(camera.state == CameraState::kWatching)},
                {"calls_saved", Percent(camera.stats.CallsSaved())},
                {"bytes_saved", Percent(camera.stats.BytesSaved())}};
  for (const Occupancy::Reading& reading : camera.readings)
    state[KeyOf(reading)] = camera.readings_known ? Json(on(reading.on)) : Json();
  return DumpJson(state);
}

}  // namespace

Notifier::Notifier(const std::string& hub, transport::Bus* bus, const std::string& webhook)
    : hub_id_(IdFromName(hub)),
      topics_(hub),
      bus_(bus),
      webhook_(webhook.empty() ? nullptr
                               : std::make_unique<Webhook>(ParseUrl(webhook, "--webhook"))) {}

void Notifier::Notify(const char* type, const pipeline::Event& event) {
  const std::string json = DumpJson({{"type", type}, {"event", output::LiveEventJson(event)}});
  if (bus_ != nullptr)
    bus_->Publish({.topic = topics_.Events(),
                   .payload = json,
                   .delivery = transport::Message::Delivery::kAtLeastOnce});
  if (webhook_) webhook_->Send(json);
}

void Notifier::PublishSnapshot(const std::string& camera_id, std::string jpeg) {
  if (bus_ == nullptr || jpeg.empty()) return;
  bus_->Publish({.topic = topics_.Of(camera_id, "snapshot"),
                 .payload = std::move(jpeg),
                 .delivery = transport::Message::Delivery::kRetained});
}

std::string Notifier::DeviceId(const std::string& camera_id) const {
  return fmt::format("eyelid_{}_{}", hub_id_, camera_id);
}

std::string Notifier::DiscoveryTopic(const std::string& camera_id) const {
  return fmt::format("homeassistant/device/{}/config", DeviceId(camera_id));
}

std::string Notifier::Discovery(const CameraReport& camera,
                                const std::vector<std::string>& removed) const {
  const std::string device = DeviceId(camera.id);
  const Json hub_online = {{"topic", topics_.Presence()}};
  Json components = Json::object();
  const auto add = [&](const std::string& key, const char* platform,
                       const std::string& name) -> Json& {
    return components[key] = {{"platform", platform},
                              {"unique_id", device + "_" + key},
                              {"name", name},
                              {"availability", Json::array({hub_online})}};
  };
  const auto add_sensor = [&](const std::string& key, const char* platform,
                              const std::string& name) -> Json& {
    Json& sensor = add(key, platform, name);
    sensor["state_topic"] = topics_.Of(camera.id, "state");
    sensor["value_template"] = fmt::format("{{{{ value_json['{}'] }}}}", key);
    return sensor;
  };
  for (const Occupancy::Reading& reading : camera.readings) {
    Json& sensor = add_sensor(KeyOf(reading), "binary_sensor", TitleOf(reading));
    sensor.update(
        {{"device_class", reading.active ? "motion" : "occupancy"}, {"availability_mode", "all"}});
    sensor["availability"].push_back({{"topic", topics_.Of(camera.id, "available")}});
  }
  add_sensor("watching", "binary_sensor", "Watching")
      .update({{"device_class", "connectivity"}, {"entity_category", "diagnostic"}});
  for (const auto& [key, name] :
       {std::pair("calls_saved", "Calls saved"), {"bytes_saved", "Bytes saved"}}) {
    add_sensor(key, "sensor", name)
        .update({{"unit_of_measurement", "%"},
                 {"state_class", "measurement"},
                 {"entity_category", "diagnostic"}});
  }
  add("last_event", "image", "Last event")
      .update({{"image_topic", topics_.Of(camera.id, "snapshot")}, {"content_type", "image/jpeg"}});
  for (const std::string& key : removed) components[key] = {{"platform", "binary_sensor"}};
  return DumpJson({{"device",
                    {{"identifiers", Json::array({device})},
                     {"name", camera.name},
                     {"manufacturer", "Eyelid"},
                     {"model", "Camera"}}},
                   {"origin", {{"name", "Eyelid"}, {"sw_version", EYELID_VERSION}}},
                   {"components", components}});
}

void Notifier::Retain(const std::string& topic, const std::string& payload) {
  if (std::exchange(published_[topic], payload) != payload)
    bus_->Publish(
        {.topic = topic, .payload = payload, .delivery = transport::Message::Delivery::kRetained});
}

void Notifier::PublishCamera(const CameraReport& camera, std::vector<std::string>& entities) {
  if (bus_ == nullptr || bus_->session() == 0) return;
  std::vector<std::string> keys(camera.readings.size());
  std::ranges::transform(camera.readings, keys.begin(), KeyOf);
  const std::string topic = DiscoveryTopic(camera.id);
  if (keys != entities || !published_.contains(topic)) {
    // Home Assistant keeps an entity that is merely left out. To remove one, it must first be
    // published with only its platform.
    std::erase_if(entities, [&](const std::string& key) {
      return std::ranges::find(keys, key) != keys.end();
    });
    if (!entities.empty()) Retain(topic, Discovery(camera, entities));
    Retain(topic, Discovery(camera, {}));
    entities = keys;
  }
  // This order ensures that no sensor is ever available with an old state.
  if (!camera.readings_known)
    Retain(topics_.Of(camera.id, "available"), transport::kOfflinePayload);
  Retain(topics_.Of(camera.id, "state"), State(camera));
  if (camera.readings_known) Retain(topics_.Of(camera.id, "available"), transport::kOnlinePayload);
}

void Notifier::Remove(const std::string& camera_id) {
  if (bus_ == nullptr) return;
  for (const std::string& topic :
       {DiscoveryTopic(camera_id), topics_.Of(camera_id, "available"),
        topics_.Of(camera_id, "state"), topics_.Of(camera_id, "snapshot")}) {
    bus_->Publish({.topic = topic, .delivery = transport::Message::Delivery::kRetained});
    published_.erase(topic);
  }
}

}  // namespace eyelid::run
