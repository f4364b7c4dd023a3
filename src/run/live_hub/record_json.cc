#include "run/live_hub/record_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace eyelid::run {
namespace {

Json Stamp(const std::optional<Time>& time) { return time ? Json(time->count()) : Json(); }
Time TimeIn(const Json& stamp) { return Time(stamp.get<int64_t>()); }
std::optional<Time> AnyTimeIn(const Json& stamp) {
  return stamp.is_null() ? std::nullopt : std::optional(TimeIn(stamp));
}

vision::Zone ReadZone(const Json& json) {
  vision::Zone zone{.name = json.at("name"),
                    .ignore = json.value("ignore", false),
                    .labels = json.value("labels", std::vector<std::string>())};
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds)
      throw std::invalid_argument(fmt::format("the zone \"{}\" must have {}", zone.name, rule));
  };
  for (const Json& corner : json.at("polygon")) {
    require(corner.is_array() && corner.size() == 2 &&
                std::ranges::all_of(corner, [](double part) { return part >= 0 && part <= 1; }),
            "corners [x, y], each number from 0 to 1");
    zone.polygon.push_back({corner[0], corner[1]});
  }
  require(zone.polygon.size() <= vision::Zone::kMaxCorners && zone.HasArea(),
          "from 3 to 1000 corners, not all on one line");
  return zone;
}

std::vector<pipeline::NamedSubject> ReadSubjects(const Json& list, Time origin) {
  std::vector<pipeline::NamedSubject> subjects;
  for (const Json& json : list) {
    vision::Trajectory path;
    for (const Json& point : json.at("path")) {
      path.push_back({.time = origin + FromSeconds(point.at(0)),
                      .box = {point.at(1), point.at(2), point.at(3), point.at(4)}});
    }
    if (path.empty()) throw std::runtime_error("a subject has no path");
    subjects.push_back({.label = json.at("label"), .path = path, .zones = json.at("zones")});
  }
  return subjects;
}

}  // namespace

Json PublicJson(const LiveEvent& event) {
  const LiveEvent::Files& files = event.files;
  Json json = {{"id", event.id},
               {"camera", event.camera},
               {"file", event.source},
               {"start_s", RoundedSeconds(event.span.start - event.origin)},
               {"end_s", RoundedSeconds(event.span.end - event.origin)},
               {"start_time", FormatUtc(event.span.start)},
               {"end_time", FormatUtc(event.span.end)},
               {"confirmed_time", FormatUtc(event.confirmed)},
               {"labels", event.labels},
               {"score", Rounded(event.score, 3)},
               {"open", event.open},
               {"snapshot", files.snapshot_bytes > 0 ? Json(event.SnapshotPath()) : Json()},
               {"clip", files.clip_bytes > 0 ? Json(event.ClipPath()) : Json()}};
  if (files.clip_bytes > 0) json["clip_start_s"] = RoundedSeconds(files.clip_start - event.origin);
  if (event.stationary) json["still"] = true;
  if (!event.zones.empty()) json["zones"] = event.zones;
  if (!event.departed_labels.empty()) json["vanished"] = event.departed_labels;
  json["subjects"] = output::SubjectsJson(event.subjects, event.origin);
  return json;
}

Json ZonesJson(const std::vector<vision::Zone>& zones) {
  Json list = Json::array();
  for (const vision::Zone& zone : zones) {
    Json polygon = Json::array();
    for (const vision::Zone::Corner& corner : zone.polygon) {
      // fmt gives the shortest text that reads back as the same float.
      polygon.push_back(Json::parse(fmt::format("[{},{}]", corner.x, corner.y)));
    }
    list.push_back({{"name", zone.name},
                    {"polygon", polygon},
                    {"labels", zone.labels},
                    {"ignore", zone.ignore}});
  }
  return list;
}

std::vector<vision::Zone> ReadZones(const Json& list) try {
  if (!list.is_array() || list.size() > vision::ZoneFilter::kMaxZones) {
    throw std::invalid_argument(
        fmt::format("\"zones\" must be a list of at most {}", vision::ZoneFilter::kMaxZones));
  }
  std::vector<vision::Zone> zones;
  for (const Json& json : list) {
    vision::Zone zone = ReadZone(json);
    if (std::ranges::find(zones, zone.name, &vision::Zone::name) != zones.end()) {
      throw std::invalid_argument(fmt::format("two zones are named \"{}\"", zone.name));
    }
    zones.push_back(std::move(zone));
  }
  return zones;
} catch (const Json::exception&) {
  throw std::invalid_argument(
      R"(a zone must be like {"name":"drive","polygon":[[0,0],[1,0],[0,1]],"labels":[],"ignore":false})");
}

std::string StoredText(const LiveEvent& event) {
  return DumpJson({{"id", event.id},
                   {"camera", event.camera},
                   {"source", event.source},
                   {"origin", Stamp(event.origin)},
                   {"confirmed", Stamp(event.confirmed)},
                   {"start", Stamp(event.span.start)},
                   {"end", Stamp(event.span.end)},
                   {"labels", event.labels},
                   {"zones", event.zones},
                   {"vanished", event.departed_labels},
                   {"subjects", output::SubjectsJson(event.subjects, event.span.start)},
                   {"score", event.score},
                   {"still", event.stationary},
                   {"possible", event.possible},
                   {"open", event.open},
                   {"unfinished", event.unfinished},
                   {"first_empty", Stamp(event.first_empty)},
                   {"snapshot_bytes", event.files.snapshot_bytes},
                   {"clip_bytes", event.files.clip_bytes},
                   {"clip_start", Stamp(event.files.clip_start)},
                   {"clip_until", Stamp(event.files.clip_until)}});
}

LiveEvent ReadEvent(const std::string& text) {
  const Json json = Json::parse(text);
  return {.id = json.at("id"),
          .camera = json.at("camera"),
          .source = json.at("source"),
          .origin = TimeIn(json.at("origin")),
          .confirmed = TimeIn(json.at("confirmed")),
          .span = {.start = TimeIn(json.at("start")), .end = TimeIn(json.at("end"))},
          .labels = json.at("labels"),
          .zones = json.at("zones"),
          .departed_labels = json.at("vanished"),
          .subjects = ReadSubjects(json.value("subjects", Json::array()), TimeIn(json.at("start"))),
          .score = json.at("score"),
          .stationary = json.at("still"),
          .possible = json.at("possible"),
          .open = json.at("open"),
          .unfinished = json.at("unfinished"),
          .first_empty = AnyTimeIn(json.at("first_empty")),
          .files = {.snapshot_bytes = json.at("snapshot_bytes"),
                    .clip_bytes = json.at("clip_bytes"),
                    .clip_start = TimeIn(json.at("clip_start")),
                    .clip_until = TimeIn(json.at("clip_until"))}};
}

std::string StoredText(const CameraRecord& camera) {
  Json json = {{"name", camera.name},
               {"remote", camera.remote},
               {"first_seen", Stamp(camera.first_seen)},
               {"boot", camera.done.boot},
               {"next", camera.done.next},
               {"sound_since", Stamp(camera.watched_since)},
               {"resting", Json::array()},
               {"entities", camera.entities}};
  for (const Box& box : camera.stationary) json["resting"].push_back(output::BoxJson(box));
  if (camera.edit) {
    json["zones"] = ZonesJson(camera.edit->zones);
    json["replaced_zones"] = ZonesJson(camera.edit->replaced);
  }
  return DumpJson(json);
}

CameraRecord ReadCamera(const std::string& text) {
  const Json json = Json::parse(text);
  CameraRecord camera{.name = json.at("name"),
                      .remote = json.at("remote"),
                      .first_seen = TimeIn(json.at("first_seen")),
                      .done = {.boot = json.at("boot"), .next = json.at("next")},
                      .watched_since = AnyTimeIn(json.at("sound_since")),
                      .entities = json.at("entities")};
  for (const Json& box : json.at("resting"))
    camera.stationary.push_back({box.at(0), box.at(1), box.at(2), box.at(3)});
  if (json.contains("zones"))
    camera.edit = {.zones = ReadZones(json["zones"]),
                   .replaced = ReadZones(json.at("replaced_zones"))};
  return camera;
}

}  // namespace eyelid::run
