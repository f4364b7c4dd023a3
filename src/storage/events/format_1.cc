#include "storage/events/format_1.h"

#include <nlohmann/json.hpp>

#include "base/clock.h"
#include "base/lists.h"
#include "storage/events/columns.h"
#include "storage/events/event_tables.h"
#include "storage/events/hub_store.h"
#include "storage/events/schema.h"

// The records of a scan in format 1, where they differ from today's.
namespace eyelid::storage::format_1 {
namespace {

struct Subject {
  int label = 0;
  vision::Trajectory path;
  std::vector<int> zones;
};

// Its labels and zones are indices, where `rest` has names.
struct Event {
  pipeline::Event rest;
  std::vector<int> labels;
  std::vector<int> departed_labels;
  uint32_t zones = 0;
  std::vector<Subject> subjects;
  std::vector<vision::Detection> best_boxes;
};

}  // namespace
}  // namespace eyelid::storage::format_1

namespace cereal {

// NOLINTBEGIN(misc-use-internal-linkage): cereal must find these.
EYELID_STORED(pipeline::Observation, it.sightings, it.departures, it.returns, it.reason,
              it.probability, it.fail_open, it.rank, it.time, it.frame_number, it.findings)
EYELID_STORED(storage::format_1::Subject, it.label, it.path, it.zones)
EYELID_STORED(storage::format_1::Event, it.rest.span, it.labels, it.subjects, it.rest.score,
              it.rest.best_time, it.best_boxes, it.rest.boxes, it.departed_labels, it.zones,
              it.rest.possible, it.rest.stationary, it.rest.open, it.rest.files.snapshot,
              it.rest.files.clip, it.rest.files.clip_start, it.rest.continues_in_next_file)
// NOLINTEND(misc-use-internal-linkage)

}  // namespace cereal

namespace eyelid::storage {
namespace {

// The earliest files in this format have no table of sleep periods, which it calls naps.
constexpr const char* kHubTablesOfFormat1 = R"(
CREATE TABLE IF NOT EXISTS events (
  id INTEGER PRIMARY KEY, camera TEXT, confirmed INTEGER, file_bytes INTEGER, unsettled INTEGER,
  record TEXT);
CREATE TABLE IF NOT EXISTS cameras (name TEXT PRIMARY KEY, record TEXT);
CREATE TABLE IF NOT EXISTS watched (
  camera TEXT NOT NULL, start INTEGER NOT NULL, until INTEGER NOT NULL,
  PRIMARY KEY (camera, start));
CREATE TABLE IF NOT EXISTS naps (
  camera TEXT NOT NULL, start INTEGER NOT NULL, until INTEGER NOT NULL,
  PRIMARY KEY (camera, start));
CREATE TABLE IF NOT EXISTS ballast (bytes BLOB);)";

void AddStationary(const vision::Sighting& sighting, Time time, pipeline::Checkpoint& checkpoint) {
  checkpoint.stationary.objects.push_back({.last = sighting, .last_seen = time});
  checkpoint.next_track = std::max(checkpoint.next_track, sighting.track + 1);
}

pipeline::Event WithNames(const format_1::Event& old, const std::vector<vision::Label>& labels,
                          const std::vector<vision::Zone>& zones) try {
  pipeline::Event event = old.rest;
  for (const int label : old.labels) AddOnce(labels.at(label).name, event.labels);
  for (const int label : old.departed_labels) AddOnce(labels.at(label).name, event.departed_labels);
  for (size_t zone = 0; zone < vision::ZoneFilter::kMaxZones; ++zone) {
    if ((old.zones >> zone & 1) != 0) event.zones.push_back(zones.at(zone).name);
  }
  for (const format_1::Subject& subject : old.subjects) {
    pipeline::Subject& named =
        event.subjects.emplace_back(labels.at(subject.label).name, subject.path);
    for (const int zone : subject.zones) named.zones.push_back(zones.at(zone).name);
  }
  for (const auto& [label, score, box] : old.best_boxes)
    event.best_boxes.push_back({labels.at(label).name, labels.at(label).kind, score, box});
  return event;
} catch (const std::out_of_range&) {
  throw DamagedRecord("an event has an unknown label or zone");
}

FileRecord ReadFileOfFormat1(std::string_view bytes, const std::vector<vision::Label>& labels,
                             const std::vector<vision::Zone>& zones) {
  FileRecord entry;
  FileResult& file = entry.file;
  SegmentBoundary& boundary = entry.boundary;
  std::vector<format_1::Event> events;
  std::vector<vision::Sighting> stationary;
  FromBytes(bytes, file.is_picture, file.frame_rate, file.start, file.scanned, file.log, events,
            file.scenery, file.counts, file.failure, file.warnings, file.rejected_by_gate,
            file.recovered, boundary.continues, boundary.joined, boundary.start, boundary.length,
            boundary.first_stamp, stationary, entry.resume_point, file.release);
  for (const format_1::Event& event : events) {
    for (pipeline::LabelledBox& found :
         file.events.emplace_back(WithNames(event, labels, zones)).best_boxes)
      found.is_foreground =
          file.is_picture && !file.log.empty() && file.log[0].IsForegroundAt(found.box);
  }
  for (const vision::Sighting& sighting : stationary)
    AddStationary(sighting, boundary.start, boundary.checkpoint);
  return entry;
}

Time TimeIn(const nlohmann::json& stamp) { return Time(stamp.get<int64_t>()); }

std::optional<Time> AnyTimeIn(const nlohmann::json& stamp) {
  return stamp.is_null() ? std::nullopt : std::optional(TimeIn(stamp));
}

pipeline::Event ReadHubEvent(const nlohmann::json& json) {
  pipeline::Event event{.id = json.at("id"),
                        .camera = json.at("camera"),
                        .source = json.at("source"),
                        .origin = TimeIn(json.at("origin")),
                        .confirmed = TimeIn(json.at("confirmed")),
                        .span = {.start = TimeIn(json.at("start")), .end = TimeIn(json.at("end"))},
                        .labels = json.at("labels"),
                        .departed_labels = json.at("vanished"),
                        .zones = json.at("zones"),
                        .score = json.at("score"),
                        .possible = json.at("possible"),
                        .stationary = json.at("still"),
                        .open = json.at("open"),
                        .unfinished = json.at("unfinished"),
                        .first_empty = AnyTimeIn(json.at("first_empty")),
                        .files = {.clip_start = TimeIn(json.at("clip_start")),
                                  .snapshot_bytes = json.at("snapshot_bytes"),
                                  .clip_bytes = json.at("clip_bytes"),
                                  .clip_until = TimeIn(json.at("clip_until"))}};
  if (event.files.snapshot_bytes > 0) event.files.snapshot = SnapshotPath(event.id);
  if (event.files.clip_bytes > 0) event.files.clip = ClipPath(event.id);
  for (const nlohmann::json& subject : json.value("subjects", nlohmann::json::array())) {
    vision::Trajectory path;
    for (const nlohmann::json& point : subject.at("path"))
      path.push_back({.time = event.span.start + FromSeconds(point.at(0)),
                      .box = {point.at(1), point.at(2), point.at(3), point.at(4)}});
    if (!path.empty())
      event.subjects.push_back(
          {.label = subject.at("label"), .path = path, .zones = subject.at("zones")});
  }
  return event;
}

std::vector<vision::Zone> ReadHubZones(const nlohmann::json& list) {
  std::vector<vision::Zone> zones;
  for (const nlohmann::json& json : list) {
    vision::Zone& zone = zones.emplace_back(vision::Zone{
        .name = json.at("name"), .ignore = json.at("ignore"), .labels = json.at("labels")});
    for (const nlohmann::json& corner : json.at("polygon"))
      zone.polygon.push_back({corner.at(0), corner.at(1)});
  }
  return zones;
}

CameraRecord ReadHubCamera(const nlohmann::json& json) {
  CameraRecord camera{.name = json.at("name"),
                      .remote = json.at("remote"),
                      .first_seen = TimeIn(json.at("first_seen")),
                      .done = {.boot = json.at("boot"), .next = json.at("next")},
                      .watched_since = AnyTimeIn(json.at("sound_since")),
                      .entities = json.at("entities")};
  // Only the places of stationary people and animals were stored.
  for (const nlohmann::json& box : json.at("resting")) {
    const vision::Finding finding{{.box = {box.at(0), box.at(1), box.at(2), box.at(3)}},
                                  vision::Kind::kPerson};
    AddStationary({finding, camera.checkpoint.next_track, vision::MotionState::kScenery, true},
                  Clock().Now(), camera.checkpoint);
  }
  if (json.contains("zones"))
    camera.edit = {.zones = ReadHubZones(json["zones"]),
                   .replaced = ReadHubZones(json.at("replaced_zones"))};
  return camera;
}

// A hub skips a row that is damaged, so that one does not lose the rest.
void ForEachJsonRow(SQLite::Statement rows, const auto& visit) {
  while (rows.executeStep()) {
    try {
      visit(nlohmann::json::parse(rows.getColumn(0).getString()), rows);
    } catch (const nlohmann::json::exception&) {
      continue;
    }
  }
}

}  // namespace

void MigrateScanFromFormat1(SQLite::Database& database) {
  database.exec("DROP INDEX files_in_order; ALTER TABLE files RENAME TO old_files");
  database.exec(kScanSchema.tables);
  {
    ScanHeader header;
    for (SQLite::Statement head(database, "SELECT record FROM head"); head.executeStep();)
      FromBytes(head.getColumn(0).getString(), header);

    EventTables tables(database);
    int64_t last_id = 0;
    SQLite::Statement insert(
        database,
        "INSERT INTO files SELECT id, name, camera, view, place, rank, bytes, written, changed, "
        "content, complete, settled, ? FROM old_files WHERE id = ?");
    for (SQLite::Statement rows(database,
                                "SELECT id, record, (SELECT record FROM stations WHERE camera = "
                                "old_files.camera AND view = old_files.view) FROM old_files");
         rows.executeStep(); insert.reset()) {
      ViewRecord view;
      if (!rows.getColumn(2).isNull()) FromBytes(rows.getColumn(2).getString(), view);
      FileRecord entry =
          ReadFileOfFormat1(rows.getColumn(1).getString(), header.scan.labels, view.zones);
      for (pipeline::Event& event : entry.file.events) event.id = ++last_id;
      const int64_t id = rows.getColumn(0).getInt64();
      const std::string record =
          ToBytes(tables.PutFile(id, entry.file, header.scan.labels, {}), entry);
      BindColumns(std::tuple(std::string_view(record), id), insert);
      insert.exec();
    }
  }
  database.exec("DROP TABLE old_files");
}

void MigrateHubFromFormat1(SQLite::Database& database) {
  database.exec(kHubTablesOfFormat1);
  database.exec(
      "DROP INDEX IF EXISTS events_by_camera; DROP INDEX IF EXISTS events_by_age; DROP TABLE "
      "ballast; "
      "ALTER TABLE events RENAME TO old_events; ALTER TABLE cameras RENAME TO old_cameras; ALTER "
      "TABLE naps RENAME TO sleep_periods");
  database.exec(kHubSchema.tables);
  {
    EventTables tables(database);
    ForEachJsonRow({database, "SELECT record, unsettled FROM old_events"},
                   [&](const nlohmann::json& json, const SQLite::Statement& row) {
                     tables.PutLive(ReadHubEvent(json), row.getColumn(1).getInt() != 0);
                   });
    ForEachJsonRow({database, "SELECT record FROM old_cameras"},
                   [&](const nlohmann::json& json, const SQLite::Statement&) {
                     tables.PutCamera(ReadHubCamera(json));
                   });
  }
  database.exec("DROP TABLE old_events; DROP TABLE old_cameras");
}

Schema HubSchemaOfFormat1() {
  return {.application_id = kHubSchema.application_id, .format = 1, .tables = kHubTablesOfFormat1};
}

}  // namespace eyelid::storage
