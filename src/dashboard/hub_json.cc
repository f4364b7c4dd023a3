#include "dashboard/hub_json.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>

namespace eyelid {
namespace {

// In the orders of CameraState and Doubt.
constexpr std::array kStates = {"blind", "watching", "ended", "offline"};
constexpr std::array kWhys = {
    "The gate chooses what the teacher sees, and random audits check it.",
    "It has no gate yet, so the teacher sees as much as it can.",
    "Its gate came damaged, so the teacher sees as much as it can until the next.",
    "The view or the light is new to the gate, so the teacher also sees a frame each second.",
    "An audit found a miss, so the teacher also sees a frame each second until the gate has "
    "learned from it.",
    "The gate falls short of the recall on visits that it was not trained on, so the teacher also "
    "sees a frame each second."};

Json GateJson(const CameraReport& camera) {
  const auto gate = [&](const char* mode, const char* why) {
    return Json{{"mode", mode}, {"why", why}, {"trained", camera.gates_trained}};
  };
  if (camera.mode == GateMode::kMotion) return gate("motion", "The teacher sees whatever moves.");
  if (camera.mode == GateMode::kOff) return gate("off", "The teacher sees as much as it can.");
  return gate(camera.doubt == Doubt::kNone ? "filtering" : "learning",
              kWhys.at(static_cast<size_t>(camera.doubt)));
}

void AddBlind(const CameraReport& camera, Json& list) {
  for (const Span& span : camera.blind) {
    list.push_back({{"camera", camera.name},
                    {"start_time", FormatUtc(span.start)},
                    {"end_time", FormatUtc(span.end)}});
  }
}

Json ShareJson(std::optional<double> share) { return share ? Json(Rounded(*share, 4)) : Json(); }

Json ReadingsJson(const CameraReport& camera, bool active) {
  Json json;
  for (const Occupancy::Reading& reading : camera.readings) {
    if (camera.readings_known && reading.zone.empty() && reading.active == active)
      json[reading.term] = reading.on;
  }
  return json;
}

Json CameraJson(const CameraReport& camera) {
  const Census& tally = camera.tally;
  const CameraCounts& counts = tally.counts();
  Json blind = Json::array();
  AddBlind(camera, blind);
  return {{"name", camera.name},
          {"id", camera.id},
          {"source", camera.source},
          {"remote", camera.remote},
          {"state", kStates.at(static_cast<size_t>(camera.state))},
          {"online", camera.state == CameraState::kWatching},
          {"trouble", camera.trouble.empty() ? Json() : Json(camera.trouble)},
          {"gate", GateJson(camera)},
          {"since", FormatUtc(camera.since)},
          {"first_seen", FormatUtc(camera.first_seen)},
          {"frames",
           {{"analysed", counts.analysed},
            {"taught", tally.taught()},
            {"dropped", counts.dropped},
            {"waiting", camera.waiting}}},
          {"lag_s", RoundedSeconds(camera.lag)},
          {"bytes", {{"stream", counts.stream_bytes}, {"sent", counts.sent_bytes}}},
          {"saved",
           {{"calls", ShareJson(tally.CallsSaved())}, {"bytes", ShareJson(tally.BytesSaved())}}},
          {"audit", AuditJson(tally.audit())},
          {"occupancy", ReadingsJson(camera, false)},
          {"active", ReadingsJson(camera, true)},
          {"zones", ZonesJson(camera.zones)},
          {"zones_edited", camera.zones_edited},
          {"blind", blind}};
}

}  // namespace

Json CamerasJson(const HubReport& hub) {
  Json cameras = Json::array();
  for (const CameraReport& camera : hub.cameras) cameras.push_back(CameraJson(camera));
  return {
      {"hub",
       {{"name", hub.name},
        {"teacher", hub.teacher},
        {"time", FormatUtc(hub.now)},
        {"find", hub.find},
        {"labels", hub.labels},
        {"problems", hub.problems},
        {"storage",
         {{"bytes", hub.stored_bytes}, {"limit_bytes", hub.limit_bytes}, {"days", hub.keep_days}}},
        {"refused", hub.refused}}},
      {"cameras", cameras}};
}

Json EventListJson(std::vector<LiveEvent> events, bool more,
                   const std::vector<CameraReport>& cameras) {
  Json json = {{"format", 1},
               {"events", Json::array()},
               {"possible", Json::array()},
               {"more", more},
               {"blind", Json::array()}};
  std::ranges::sort(events, {},
                    [](const LiveEvent& event) { return std::pair(event.span.start, event.id); });
  for (const LiveEvent& event : events)
    json[event.possible ? "possible" : "events"].push_back(PublicJson(event));
  for (const CameraReport& camera : cameras) AddBlind(camera, json["blind"]);
  return json;
}

Json GlimpseJson(const Glimpse& glimpse) {
  std::string base64(2 * glimpse.jpeg.size() + 4, ' ');
  base64.resize(EVP_EncodeBlock(reinterpret_cast<uint8_t*>(base64.data()),
                                reinterpret_cast<const uint8_t*>(glimpse.jpeg.data()),
                                static_cast<int>(glimpse.jpeg.size())));
  Json heat;
  for (const double level : glimpse.heat) heat.push_back(Rounded(level / UINT8_MAX, 2));
  return {{"time", FormatUtc(glimpse.time)}, {"jpeg", base64}, {"heat", heat}};
}

}  // namespace eyelid
