#include "sensor/lamp_herald.h"

#include <fmt/format.h>

#include "core/wall_clock.h"
#include "light/lamp_text.h"

namespace eyelid {
namespace {

std::string BlindPayload(const std::string& camera) {
  return Dump({{"camera", camera},
               {"watching", false},
               {"sources", Json::array()},
               {"unread", Json::array()}});
}

// A tone's measure wavers, and that is no news.
std::string NewsOf(const Lamp& lamp, const LightOptions& options) {
  return lamp.period_rows ? "tone" : CaptionOf(lamp, options);
}

}  // namespace

LampHerald::LampHerald(const SensorPlan& plan, const MqttOptions& mqtt, Log log)
    : camera_(plan.name),
      options_(plan.lamps.value()),
      log_(std::move(log)),
      topic_(Topics(plan.options.hub).Of(IdOf(plan.name), "lamps")),
      reader_(options_, {}) {
  if (mqtt.url.empty()) return;
  bus_ = ConnectMqtt(
      mqtt,
      {.client = fmt::format("eyelid.{}.{}.lamps", IdOf(plan.options.hub), IdOf(plan.name)),
       .will = {.topic = topic_, .payload = BlindPayload(camera_), .care = Post::Care::kRetained}},
      [log = log_](const std::string& line) { log("Lamps: " + line); });
}

void LampHerald::Read(const Frame& frame) {
  reader_.Read(frame);
  const std::vector<Lamp> lamps = reader_.Present();
  std::map<int, std::string> news;
  for (const Lamp& lamp : lamps) {
    if (!lamp.IsSource() && lamp.snag != Snag::kLongExposure) continue;
    const std::string& now = news[lamp.id] = NewsOf(lamp, options_);
    if (told_.contains(lamp.id) && told_[lamp.id] == now) continue;
    const std::string advice = AdviceOn(lamp, options_);
    log_(fmt::format("{}: lamp {}: {}.{}{}", camera_, lamp.id, CaptionOf(lamp, options_),
                     advice.empty() ? "" : " ", advice));
  }
  const bool changed = std::exchange(told_, news) != news;
  if (!repeat_.Due(frame.time) && !changed) return;

  Json json = {{"camera", camera_},
               {"watching", true},
               {"time", FormatUtc(frame.time)},
               {"sources", Json::array()},
               {"unread", Json::array()}};
  for (const Lamp& lamp : lamps)
    json[lamp.IsSource() ? "sources" : "unread"].push_back(
        LampJson(lamp, options_, reader_.size()));
  Publish(Dump(json));
}

void LampHerald::LoseSight() {
  reader_.EndClip();
  told_.clear();
  Publish(BlindPayload(camera_));
}

void LampHerald::Publish(const std::string& payload) {
  if (bus_) bus_->Publish({.topic = topic_, .payload = payload, .care = Post::Care::kRetained});
}

std::unique_ptr<LampHerald> HeraldFor(const SensorPlan& plan, const MqttOptions& mqtt,
                                      const Log& log) {
  return plan.lamps ? std::make_unique<LampHerald>(plan, mqtt, log) : nullptr;
}

}  // namespace eyelid
