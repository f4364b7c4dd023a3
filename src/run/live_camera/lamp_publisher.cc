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

// A tone's measured value jitters, which must not count as a change.
std::string LampSummary(const addons::Lamp& lamp, const addons::LightOptions& options) {
  return lamp.period_rows ? "tone" : addons::CaptionOf(lamp, options);
}

}  // namespace

LampPublisher::LampPublisher(const LiveCameraConfig& config, const transport::MqttOptions& mqtt,
                             Log log)
    : camera_(config.name),
      options_(config.lamps.value()),
      log_(std::move(log)),
      topic_(transport::Topics(config.options.hub).Of(IdFromName(config.name), "lamps")),
      reader_(options_, {}) {
  if (mqtt.url.empty()) return;
  bus_ = transport::ConnectMqtt(
      mqtt,
      {.client = fmt::format("eyelid.{}.{}.lamps", IdFromName(config.options.hub),
                             IdFromName(config.name)),
       .will = {.topic = topic_,
                .payload = BlindPayload(camera_),
                .delivery = transport::Message::Delivery::kRetained}},
      [log = log_](const std::string& line) { log("Lamps: " + line); });
}

void LampPublisher::Read(const video::Frame& frame) {
  reader_.Read(frame);
  const std::vector<addons::Lamp> lamps = reader_.Present();
  std::map<int, std::string> summaries;
  for (const addons::Lamp& lamp : lamps) {
    if (!lamp.IsSource() && lamp.problem != addons::ReadProblem::kLongExposure) continue;
    const std::string& summary = summaries[lamp.id] = LampSummary(lamp, options_);
    if (reported_.contains(lamp.id) && reported_[lamp.id] == summary) continue;
    const std::string advice = addons::AdviceOn(lamp, options_);
    log_(fmt::format("{}: lamp {}: {}.{}{}", camera_, lamp.id, addons::CaptionOf(lamp, options_),
                     advice.empty() ? "" : " ", advice));
  }
  const bool changed = std::exchange(reported_, summaries) != summaries;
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
  reported_.clear();
  Publish(BlindPayload(camera_));
}

void LampPublisher::Publish(const std::string& payload) {
  if (bus_)
    bus_->Publish(
        {.topic = topic_, .payload = payload, .delivery = transport::Message::Delivery::kRetained});
}

std::unique_ptr<LampPublisher> MakeLampPublisher(const LiveCameraConfig& config,
                                                 const transport::MqttOptions& mqtt,
                                                 const Log& log) {
  return config.lamps ? std::make_unique<LampPublisher>(config, mqtt, log) : nullptr;
}

}  // namespace eyelid::run
