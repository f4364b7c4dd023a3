#include "storage/events/event_tables.h"

#include <fmt/ranges.h>

#include "storage/events/columns.h"

namespace eyelid::storage {
namespace {

// A row of the log takes less than this on disk, apart from its camera's name or its trajectory.
constexpr size_t kRowBytes = 128;

// Each of these lists a table's last columns, in the order of schema.cc. The columns before them
// say what the row belongs to.
auto ObservationColumns(auto& it) {
  return std::tie(it.time, it.frame_number, it.reason, it.probability, it.fail_open, it.rank,
                  it.departures, it.returns);
}

auto DetectionColumns(auto& it) {
  return std::tie(it.label, it.score, it.box.x, it.box.y, it.box.width, it.box.height, it.kind,
                  it.verdict, it.reject_reason, it.zones);
}

auto SightingColumns(auto& it) {
  return std::tuple_cat(DetectionColumns(it),
                        std::tie(it.track, it.motion_state, it.confirmed, it.newly_confirmed,
                                 it.is_foreground, it.trajectory));
}

auto EventColumns(auto& it) {
  return std::tie(it.origin, it.confirmed, it.span.start, it.span.end, it.labels,
                  it.departed_labels, it.zones, it.score, it.best_time, it.best_boxes, it.boxes,
                  it.possible, it.stationary, it.open, it.unfinished, it.first_empty,
                  it.continues_in_next_file, it.files.snapshot, it.files.clip, it.files.clip_start,
                  it.files.snapshot_bytes, it.files.clip_bytes, it.files.picture_width,
                  it.files.clip_until);
}

auto SubjectColumns(auto& it) { return std::tie(it.label, it.path, it.zones); }

uint32_t ChecksumOf(std::span<const pipeline::Observation> log) {
  ColumnChecksum checksum;
  for (const pipeline::Observation& observation : log) {
    checksum.Add(ObservationColumns(observation));
    for (const vision::Finding& finding : observation.findings)
      checksum.Add(DetectionColumns(finding));
    for (const vision::Sighting& sighting : observation.sightings)
      checksum.Add(SightingColumns(sighting));
  }
  return checksum.value();
}

uint32_t ChecksumOf(std::span<const pipeline::Event> events) {
  ColumnChecksum checksum;
  for (const pipeline::Event& event : events) {
    checksum.Add(std::tuple_cat(std::tie(event.id), EventColumns(event)));
    for (const pipeline::Subject& subject : event.subjects) checksum.Add(SubjectColumns(subject));
  }
  return checksum.value();
}

// A statement that is left in mid-run holds a lock, so this resets it after an error too.
void ForEachRow(SQLite::Statement& rows, const auto& visit) try {
  while (rows.executeStep()) visit(rows);
} catch (...) {
  rows.tryReset();
  throw;
}

}  // namespace

template <typename Values>
SQLite::Statement& EventTables::Bound(const std::string& sql, const Values& values) {
  SQLite::Statement& statement = statements_.try_emplace(sql, database_, sql).first->second;
  statement.tryReset();
  BindColumns(values, statement);
  return statement;
}

template <typename Values>
void EventTables::Insert(const char* table, const Values& values) {
  static const std::string kParameters =
      fmt::format("{}", fmt::join(std::vector<char>(std::tuple_size_v<Values>, '?'), ","));
  Bound(fmt::format("REPLACE INTO {} VALUES ({})", table, kParameters), values).exec();
}

template <typename Owner>
void EventTables::InsertObservation(const Owner& owner, const pipeline::Observation& observation,
                                    std::span<const vision::Label> labels) {
  Insert("observations",
         std::tuple_cat(std::tuple(nullptr), owner, ObservationColumns(observation)));
  const int64_t id = database_.getLastInsertRowid();
  const auto key = [&](int number, const vision::Finding& finding) {
    return std::tuple(id, number,
                      static_cast<size_t>(finding.label) < labels.size()
                          ? labels[finding.label].name
                          : std::string());
  };
  for (int number = 0; const vision::Finding& finding : observation.findings)
    Insert("detections", std::tuple_cat(key(number++, finding), DetectionColumns(finding)));
  for (int number = 0; const vision::Sighting& sighting : observation.sightings)
    Insert("sightings", std::tuple_cat(key(number++, sighting), SightingColumns(sighting)));
}

template <typename Owner>
void EventTables::InsertEvent(const Owner& owner, const pipeline::Event& event) {
  Insert("events", std::tuple_cat(std::tie(event.id), owner, EventColumns(event)));
  for (int number = 0; const pipeline::Subject& subject : event.subjects)
    Insert("subjects", std::tuple_cat(std::tuple(event.id, ++number), SubjectColumns(subject)));
}

std::vector<pipeline::Observation> EventTables::ReadLog(int64_t file) {
  std::vector<pipeline::Observation> log;
  ForEachRow(
      Bound("SELECT * FROM observations WHERE file = ? ORDER BY id", std::tie(file)),
      [&](const SQLite::Statement& row) {
        pipeline::Observation& observation = log.emplace_back();
        ReadLastColumns(row, ObservationColumns(observation));
        const auto id = std::tuple(row.getColumn(0).getInt64());
        ForEachRow(Bound("SELECT * FROM detections WHERE observation = ? ORDER BY number", id),
                   [&](const SQLite::Statement& detection) {
                     ReadLastColumns(detection,
                                     DetectionColumns(observation.findings.emplace_back()));
                   });
        if (observation.findings.empty()) return;
        ForEachRow(Bound("SELECT * FROM sightings WHERE observation = ? ORDER BY number", id),
                   [&](const SQLite::Statement& sighting) {
                     ReadLastColumns(sighting,
                                     SightingColumns(observation.sightings.emplace_back()));
                   });
      });
  return log;
}

pipeline::Event EventTables::ReadEvent(const SQLite::Statement& row) {
  constexpr int kCameraColumn = 3;  // The source follows it.

  pipeline::Event event{.id = row.getColumn(0).getInt64(),
                        .camera = row.getColumn(kCameraColumn).getString(),
                        .source = row.getColumn(kCameraColumn + 1).getString()};
  ReadLastColumns(row, EventColumns(event));
  ForEachRow(Bound("SELECT * FROM subjects WHERE event = ? ORDER BY number", std::tie(event.id)),
             [&](const SQLite::Statement& subject) {
               ReadLastColumns(subject, SubjectColumns(event.subjects.emplace_back()));
               if (event.subjects.back().path.empty()) throw DamagedRecord("a subject has no path");
             });
  return event;
}

RowChecksums EventTables::PutFile(int64_t file, const FileResult& result,
                                  std::span<const vision::Label> labels,
                                  const RowChecksums& before) {
  const std::span log = result.log;
  const RowChecksums now{log.size(), ChecksumOf(log), result.events.size(),
                         ChecksumOf(result.events)};

  const bool only_grew =
      before.log_size <= log.size() && ChecksumOf(log.first(before.log_size)) == before.log;
  if (!only_grew) Bound("DELETE FROM observations WHERE file = ?", std::tie(file)).exec();
  for (const pipeline::Observation& observation : log.subspan(only_grew ? before.log_size : 0))
    InsertObservation(std::tuple(file, nullptr, nullptr, nullptr), observation, labels);

  // An event's camera and source are those of its file, which may yet be renamed.
  if (before.event_count > 0) Bound("DELETE FROM events WHERE file = ?", std::tie(file)).exec();
  for (int number = 0; const pipeline::Event& event : result.events)
    InsertEvent(std::tuple(file, number++, nullptr, nullptr, nullptr), event);
  return now;
}

void EventTables::ReadFile(int64_t file, const RowChecksums& checksums, FileParts parts,
                           FileResult& result) {
  if (parts.log && checksums.log_size > 0) result.log = ReadLog(file);
  if (parts.events && checksums.event_count > 0) {
    ForEachRow(Bound("SELECT * FROM events WHERE file = ? ORDER BY number", std::tie(file)),
               [&](const SQLite::Statement& row) {
                 pipeline::Event& event = result.events.emplace_back(ReadEvent(row));
                 event.camera = result.camera;
                 event.source = result.name;
               });
  }
  if ((parts.log && ChecksumOf(result.log) != checksums.log) ||
      (parts.events && ChecksumOf(result.events) != checksums.events))
    throw DamagedRecord("a file's results do not match their checksum");
}

void EventTables::EraseFile(int64_t file) {
  Bound("DELETE FROM observations WHERE file = ?", std::tie(file)).exec();
  Bound("DELETE FROM events WHERE file = ?", std::tie(file)).exec();
}

int64_t EventTables::AddLive(const std::string& camera, Time received,
                             const pipeline::Observation& observation,
                             std::span<const vision::Label> labels) {
  size_t bytes =
      camera.size() + kRowBytes * (1 + observation.findings.size() + observation.sightings.size() +
                                   observation.departures.size());
  for (const vision::Sighting& sighting : observation.sightings)
    bytes += sighting.trajectory.size() * sizeof(vision::Waypoint);
  InsertObservation(std::tuple(nullptr, camera, received, bytes), observation, labels);
  return static_cast<int64_t>(bytes);
}

void EventTables::PutCamera(const CameraRecord& camera) {
  Insert("cameras", std::tuple(camera.name, std::string_view(ToBytes(camera))));
}

void EventTables::PutLive(const pipeline::Event& event, bool pending) {
  InsertEvent(std::tuple(nullptr, nullptr, event.camera, event.source, pending), event);
}

}  // namespace eyelid::storage
