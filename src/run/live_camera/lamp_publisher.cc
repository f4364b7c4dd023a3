#include "run/live_camera/lamp_publisher.h"

#include <fmt/format.h>

#include "addons/lamps/lamp_text.h"
#include "base/wall_clock.h"

namespace eyelid::run {
namespace {

std::string BlindPayload(const std::string& camera) {
  return DumpJson({{"camera", camera},
                   {"watching", false},
                   {"sources", Json::array()},
                   {"unread", Json::array()}});
}

// A tone's measure wavers, and that is no news.
std::string NewsOf(const addons::Lamp& lamp, const addons::LightOptions& options) {
  return lamp.period_rows ? "tone" : addons::CaptionOf(lamp, options);
}

}  // namespace

LampPublisher::LampPublisher(const LiveCameraConfig& plan, const transport::MqttOptions& mqtt,
                             Log log)
    : camera_(plan.name),
      options_(plan.lamps.value()),
      log_(std::move(log)),
      topic_(transport::Topics(plan.options.hub).Of(IdFromName(plan.name), "lamps")),
      reader_(options_, {}) {
  if (mqtt.url.empty()) return;
  bus_ = transport::ConnectMqtt(
      mqtt,
      {.client =
           fmt::format("eyelid.{}.{}.lamps", IdFromName(plan.options.hub), IdFromName(plan.name)),
       .will = {.topic = topic_,
                .payload = BlindPayload(camera_),
                .delivery = transport::Message::Delivery::kRetained}},
      [log = log_](const std::string& line) { log("Lamps: " + line); });
}

void LampPublisher::Read(const video::Frame& frame) {
  reader_.Read(frame);
  const std::vector<addons::Lamp> lamps = reader_.Present();
  std::map<int, std::string> news;
  for (const addons::Lamp& lamp : lamps) {
    if (!lamp.IsSource() && lamp.problem != addons::ReadProblem::kLongExposure) continue;
    const std::string& now = news[lamp.id] = NewsOf(lamp, options_);
    if (told_.contains(lamp.id) && told_[lamp.id] == now) continue;
    const std::string advice = addons::AdviceOn(lamp, options_);
    log_(fmt::format("{}: lamp {}: {}.{}{}", camera_, lamp.id, addons::CaptionOf(lamp, options_),
                     advice.empty() ? "" : " ", advice));
  }
  const bool changed = std::exchange(told_, news) != news;
  if (!repeat_.Due(frame.time) && !changed) return;

  Json json = {{"camera", camera_},
               {"watching", true},
               {"time", FormatUtc(frame.time)},
               {"sources", Json::array()},
               {"unread", Json::array()}};
  for (const addons::Lamp& lamp : lamps)
    json[lamp.IsSource() ? "sources" : "unread"].push_back(
        addons::LampJson(lamp, options_, reader_.size()));
  Publish(DumpJson(json));
}

void LampPublisher::OnStreamEnd() {
  reader_.EndClip();
  told_.clear();
  Publish(BlindPayload(camera_));
}

void LampPublisher::Publish(const std::string& payload) {
  if (bus_)
    bus_->Publish(
        {.topic = topic_, .payload = payload, .delivery = transport::Message::Delivery::kRetained});
}

std::unique_ptr<LampPublisher> MakeLampPublisher(const LiveCameraConfig& plan,
                                                 const transport::MqttOptions& mqtt,
                                                 const Log& log) {
  return plan.lamps ? std::make_unique<LampPublisher>(plan, mqtt, log) : nullptr;
}

}  // namespace eyelid::run
