#include "run/dashboard/hub_json.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>

#include "output/report/label_groups.h"
#include "run/dashboard/zones_json.h"

namespace eyelid::run {
namespace {

// These arrays follow the order of CameraState and of FailOpenReason.
constexpr std::array kStates = {"blind", "watching", "ended", "asleep", "offline"};
constexpr std::array kGateExplanations = {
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
  if (camera.mode == pipeline::GateMode::kMotion)
    return gate("motion", "The teacher sees whatever moves.");
  if (camera.mode == pipeline::GateMode::kOff)
    return gate("off", "The teacher sees as much as it can.");
  return gate(camera.fail_open == pipeline::FailOpenReason::kNone ? "filtering" : "learning",
              kGateExplanations.at(static_cast<size_t>(camera.fail_open)));
}

void AddSpans(const CameraReport& camera, const std::vector<TimeSpan>& spans, Json& list) {
  for (const TimeSpan& span : spans) {
    list.push_back({{"camera", camera.name},
                    {"start_time", FormatUtc(span.start)},
                    {"end_time", FormatUtc(span.end)}});
  }
}

// A day may hold thousands of sleep periods, so those with the shortest wakes between them are
// merged. This errs towards reporting time as unseen.
std::vector<TimeSpan> MergeSleepPeriods(std::vector<TimeSpan> periods) {
  constexpr size_t kMaxListed = 200;
  for (Time min_gap = 1s; periods.size() > kMaxListed; min_gap += min_gap / 2) {
    std::vector<TimeSpan> fewer;
    for (const TimeSpan& period : periods) {
      if (fewer.empty() || period.start - fewer.back().end >= min_gap) fewer.push_back(period);
      fewer.back().end = std::max(fewer.back().end, period.end);
    }
    periods = std::move(fewer);
  }
  return periods;
}

Json WakeTagJson(const addons::WakeReport::Tag& tag) {
  constexpr int kDecimals = 5;  // A rare visitor's chances are all small.
  Json curve = Json::array();
  for (double level_dbm = addons::kUnheardDbm; const float chance : tag.chances) {
    curve.push_back({level_dbm, Rounded(chance, kDecimals)});
    level_dbm += addons::WakeReport::Tag::kStepDb;
  }
  return {
      {"name", tag.name},
      {"learned", tag.learned},
      {"visits", tag.visits},
      {"foretold", tag.predicted},
      {"receiver", tag.receiver},
      {"rssi_dbm", tag.level_dbm > addons::kUnheardDbm ? Json(Rounded(tag.level_dbm, 1)) : Json()},
      {"curve", curve},
      {"wake_chance", Rounded(tag.wake_chance, kDecimals)}};
}

Json WakeJson(const CameraReport& camera) {
  if (!camera.wake) return {};
  const addons::WakeReport& wake = *camera.wake;
  Json receivers = Json::array();
  for (const addons::WakeReport::Receiver& receiver : wake.receivers) {
    receivers.push_back(
        {{"name", receiver.name},
         {"interval_s",
          receiver.interval > Time{} ? Json(RoundedSeconds(receiver.interval)) : Json()},
         {"silent", receiver.silent},
         {"slow", receiver.slow}});
  }
  Json tags = Json::array();
  for (const addons::WakeReport::Tag& tag : wake.tags) tags.push_back(WakeTagJson(tag));
  return {{"ready", wake.ready},
          {"why", wake.reason},
          {"awake_s", RoundedSeconds(wake.awake)},
          {"asleep_s", RoundedSeconds(wake.asleep)},
          {"energy_saved", Rounded(wake.EnergySaved(), 4)},
          {"latency_s", RoundedSeconds(wake.latency)},
          {"wakes", wake.wakes},
          {"looks", wake.exploratory_wakes},
          {"finds", wake.exploratory_finds},
          {"readings", wake.readings.ByName()},
          {"receivers", receivers},
          {"tags", tags}};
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
  const CameraStats& stats = camera.stats;
  const CameraCounts& counts = stats.counts();
  Json blind = Json::array();
  AddSpans(camera, camera.blind_periods, blind);
  Time sleep_time{};
  for (const TimeSpan& period : camera.sleep_periods) sleep_time += period.Length();
  Json asleep = Json::array();
  AddSpans(camera, MergeSleepPeriods(camera.sleep_periods), asleep);
  return {{"name", camera.name},
          {"id", camera.id},
          {"source", camera.source},
          {"remote", camera.remote},
          {"state", kStates.at(static_cast<size_t>(camera.state))},
          {"online", IsWorking(camera.state)},
          {"behind", camera.behind},
          {"trouble", camera.error.empty() ? Json() : Json(camera.error)},
          {"gate", GateJson(camera)},
          {"since", FormatUtc(camera.since)},
          {"first_seen", FormatUtc(camera.first_seen)},
          {"frames",
           {{"analysed", counts.analysed},
            {"taught", stats.taught()},
            {"dropped", counts.dropped},
            {"waiting", camera.waiting}}},
          {"lag_s", RoundedSeconds(camera.lag)},
          {"bytes", {{"stream", counts.stream_bytes}, {"sent", counts.sent_bytes}}},
          {"saved",
           {{"calls", ShareJson(stats.CallsSaved())}, {"bytes", ShareJson(stats.BytesSaved())}}},
          {"audit", output::AuditJson(stats.audit())},
          {"occupancy", ReadingsJson(camera, false)},
          {"active", ReadingsJson(camera, true)},
          {"zones", ZonesJson(camera.zones)},
          {"zones_edited", camera.zones_edited},
          {"wake", WakeJson(camera)},
          {"asleep", asleep},
          {"asleep_s", RoundedSeconds(sleep_time)},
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
        {"groups", output::GroupsJson(hub.teacher_labels)},
        {"problems", hub.problems},
        {"notices", hub.notices},
        {"storage",
         {{"bytes", hub.stored_bytes}, {"limit_bytes", hub.limit_bytes}, {"days", hub.keep_days}}},
        {"refused", hub.refused}}},
      {"cameras", cameras}};
}

Json EventListJson(std::vector<pipeline::Event> events, bool more,
                   const std::vector<CameraReport>& cameras) {
  Json json = {{"format", 1},  {"events", Json::array()}, {"possible", Json::array()},
               {"more", more}, {"blind", Json::array()},  {"asleep", Json::array()}};
  std::ranges::sort(events, {}, [](const pipeline::Event& event) {
    return std::pair(event.span.start, event.id);
  });
  for (const pipeline::Event& event : events)
    json[event.possible ? "possible" : "events"].push_back(output::LiveEventJson(event));
  for (const CameraReport& camera : cameras) {
    AddSpans(camera, camera.blind_periods, json["blind"]);
    AddSpans(camera, MergeSleepPeriods(camera.sleep_periods), json["asleep"]);
  }
  return json;
}

Json PreviewJson(const Preview& preview) {
  std::string base64(2 * preview.jpeg.size() + 4, ' ');
  base64.resize(EVP_EncodeBlock(reinterpret_cast<uint8_t*>(base64.data()),
                                reinterpret_cast<const uint8_t*>(preview.jpeg.data()),
                                static_cast<int>(preview.jpeg.size())));
  Json heat;
  for (const double level : preview.heatmap) heat.push_back(Rounded(level / UINT8_MAX, 2));
  return {{"time", FormatUtc(preview.time)}, {"jpeg", base64}, {"heat", heat}};
}

}  // namespace eyelid::run
