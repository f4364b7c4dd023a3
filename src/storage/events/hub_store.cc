#include "storage/events/hub_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "storage/database/salvage.h"
#include "storage/events/columns.h"
#include "storage/events/event_tables.h"
#include "storage/events/format_1.h"
#include "storage/events/schema.h"

namespace eyelid::storage {
namespace {

using SQLite::Statement;

// This is room for some thousands of events.
constexpr int64_t kReservedBytes = 2 << 20;
// Shorter gaps are not reported: they are briefer than a visit, and occur normally between two
// frames or two plays of a file.
constexpr Time kMinBlindPeriod = 600ms;

// Observations are deleted this many at a time, so that the write-ahead log stays small.
constexpr int kPruneBatch = 256;
// This is more than a teacher can answer in a minute, and few enough not to hold up the hub.
constexpr int kMaxPruneBatches = 64;

// Damaged rows are skipped, so that one does not lose the rest.
template <typename Record>
std::vector<Record> ReadAll(Statement rows, const auto& read) {
  std::vector<Record> records;
  while (rows.executeStep()) {
    try {
      records.push_back(read(rows));
    } catch (const DamagedRecord&) {
      continue;
    }
  }
  return records;
}

}  // namespace

std::optional<TimeSpan> ClipWanted(const pipeline::Event& event) {
  constexpr Time kMaxClipLength = std::chrono::minutes(5);
  const TimeSpan wanted =
      event.ClipSpan(pipeline::kLiveClipMargin, {.end = event.span.start + kMaxClipLength});
  const bool due = !event.possible && (!event.open || event.span.Length() >= kMaxClipLength) &&
                   wanted.end > event.files.clip_until;
  return due ? std::optional(wanted) : std::nullopt;
}

template <typename Work>
auto HubStore::WithDatabase(const Work& work) {
  const auto attempt = [&] {
    try {
      if (!database_) Open();
      return work();
    } catch (const SQLite::Exception& error) {
      ThrowNamingFile(error, file_, kHubSchema);
    }
  };
  try {
    return attempt();
  } catch (const DamagedDatabase& damage) {
    ReplaceDamaged(damage.what());
    return attempt();
  }
}

template <typename... Values>
std::vector<pipeline::Event> HubStore::SelectEvents(const char* sql, const Values&... values) {
  return WithDatabase([&] {
    return ReadAll<pipeline::Event>(Prepare(*database_, sql, values...),
                                    [&](const Statement& row) { return tables_->ReadEvent(row); });
  });
}

HubStore::HubStore(const std::filesystem::path& folder, const Log& log)
    : file_(folder / "events.db"), log_(log) {
  ids_.Reserve(
      WithDatabase([&] { return database_->execAndGet("SELECT max(id) FROM events").getInt64(); }));
}

HubStore::~HubStore() { Flush(); }

void HubStore::Open() {
  std::unique_ptr<SQLite::Database> database = OpenDatabase(file_, kHubSchema);
  // In this mode the write-ahead log needs no shared memory, and is overwritten without growing.
  database->exec(
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; "
      "PRAGMA wal_autocheckpoint = 100");
  database_ = std::move(database);
  tables_ = std::make_unique<EventTables>(*database_);
  Reserve();
}

void HubStore::ReplaceDamaged(const std::string& cause) {
  tables_.reset();
  database_.reset();
  observation_bytes_.reset();
  const std::filesystem::path aside = SetAside(file_);
  notice_ = fmt::format(
      "{}, which has what could still be read. The damaged file is kept as {}. The pictures and "
      "clips of any events that were lost stay in their folders until you delete them.",
      cause, aside.filename().string());
  log_(notice_);
  Salvage(aside, file_, std::array{HubSchemaOfFormat1(), kHubSchema});
}

// Reserves disk space by writing and deleting a large row. Both the file and its write-ahead log
// keep the space that the row took.
void HubStore::Reserve() try {
  Prepare(*database_, "INSERT INTO reserve VALUES (zeroblob(?))", kReservedBytes).exec();
  database_->exec("DELETE FROM reserve");
} catch (const SQLite::Exception&) {
  return;  // The disk is already full.
}

void HubStore::Write() {
  SQLite::Transaction transaction(*database_);
  for (const auto& [id, event] : events_) {
    if (event) {
      tables_->PutLive(*event, event->open || event->unfinished || ClipWanted(*event));
    } else {
      Execute(*database_, "DELETE FROM events WHERE id = ?", id);
    }
  }
  for (const auto& [name, camera] : cameras_) {
    if (camera) {
      tables_->PutCamera(*camera);
    } else {
      Execute(*database_, "DELETE FROM cameras WHERE name = ?", name);
    }
  }
  int64_t added_bytes = 0;
  for (const auto& [camera, received, observation, labels] : observations_)
    added_bytes += tables_->AddLive(camera, received, observation, labels);
  for (const SpanTable* table : {&watched_, &sleep_periods_})
    table->Write(*database_, watched_since_);
  transaction.commit();
  if (observation_bytes_) *observation_bytes_ += added_bytes;
}

void HubStore::Flush() try {
  if (events_.empty() && cameras_.empty() && observations_.empty() && watched_.empty() &&
      sleep_periods_.empty() && !watched_since_)
    return;
  WithDatabase([&] { Write(); });
  events_.clear();
  cameras_.clear();
  observations_.clear();
  watched_.Clear();
  sleep_periods_.Clear();
  error_.clear();
  if (!std::exchange(watched_since_, std::nullopt)) return;
  WithDatabase([&] {
    const auto number = [&](const char* sql) { return database_->execAndGet(sql).getInt64(); };
    if (number("PRAGMA freelist_count") * number("PRAGMA page_size") < kReservedBytes / 2)
      Reserve();
  });
} catch (const std::exception& error) {
  observations_.clear();  // They must not keep events from being stored.
  error_ = fmt::format("Events cannot be stored, and wait in memory: {}.", error.what());
}

std::optional<pipeline::Event> HubStore::Event(int64_t id) {
  if (const auto held = events_.find(id); held != events_.end()) return held->second;
  const std::vector<pipeline::Event> stored = SelectEvents("SELECT * FROM events WHERE id = ?", id);
  return stored.empty() ? std::nullopt : std::optional(stored[0]);
}

std::vector<pipeline::Event> HubStore::List(const EventQuery& query) {
  const int64_t rows = query.limit + std::ssize(events_);
  std::vector<pipeline::Event> events =
      query.camera
          ? SelectEvents(
                "SELECT * FROM events WHERE camera = ? AND id < ? ORDER BY id DESC LIMIT ?",
                *query.camera, query.before, rows)
          : SelectEvents("SELECT * FROM events WHERE id < ? ORDER BY id DESC LIMIT ?", query.before,
                         rows);
  std::erase_if(events, [&](const pipeline::Event& event) { return events_.contains(event.id); });
  for (const auto& [id, event] : events_) {
    if (event && id < query.before && query.camera.value_or(event->camera) == event->camera)
      events.push_back(*event);
  }
  std::ranges::sort(events, std::greater(), &pipeline::Event::id);
  events.resize(std::min(std::ssize(events), query.limit));
  return events;
}

std::vector<pipeline::Event> HubStore::Pending() {
  return SelectEvents("SELECT * FROM events WHERE pending = ? ORDER BY id", 1);
}

std::vector<pipeline::Event> HubStore::ConfirmedBefore(Time time) {
  return SelectEvents("SELECT * FROM events WHERE confirmed < ? ORDER BY confirmed LIMIT 256",
                      time.count());
}

std::vector<pipeline::Event> HubStore::OldestWithFiles() {
  return SelectEvents(
      "SELECT * FROM events WHERE snapshot_bytes + clip_bytes > ? ORDER BY confirmed LIMIT 256", 0);
}

int64_t HubStore::FileBytes() {
  return WithDatabase([&] {
    return database_->execAndGet("SELECT total(snapshot_bytes + clip_bytes) FROM events")
        .getInt64();
  });
}

void HubStore::AddObservation(const std::string& camera, Time received,
                              pipeline::Observation observation,
                              std::span<const vision::Label> labels) {
  observations_.push_back({camera, received, std::move(observation), labels});
}

bool HubStore::PruneBatch(Time time, int64_t max_bytes) {
  if (!observation_bytes_)
    observation_bytes_ = database_->execAndGet("SELECT total(bytes) FROM observations").getInt64();
  int64_t bytes = *observation_bytes_;
  int64_t last = 0;
  for (Statement rows =
           Prepare(*database_, "SELECT id, received, bytes FROM observations ORDER BY id LIMIT ?",
                   kPruneBatch);
       rows.executeStep() && (Time(rows.getColumn(1).getInt64()) < time || bytes > max_bytes);) {
    last = rows.getColumn(0).getInt64();
    bytes -= rows.getColumn(2).getInt64();
  }
  if (last == 0) return false;
  Execute(*database_, "DELETE FROM observations WHERE id <= ?", last);
  observation_bytes_ = bytes;
  return true;
}

int64_t HubStore::PruneObservations(Time time, int64_t max_bytes) {
  try {
    for (int batch = 0; batch < kMaxPruneBatches; ++batch) {
      if (!WithDatabase([&] { return PruneBatch(time, max_bytes); })) break;
    }
  } catch (const std::runtime_error& error) {
    log_(fmt::format("Old observations cannot be deleted yet: {}.", error.what()));
  }
  return std::min(observation_bytes_.value_or(0), max_bytes);
}

std::vector<CameraRecord> HubStore::Cameras() {
  std::vector<CameraRecord> cameras = WithDatabase([&] {
    return ReadAll<CameraRecord>(Statement(*database_, "SELECT record FROM cameras"),
                                 [](const Statement& row) {
                                   CameraRecord camera;
                                   FromBytes(row.getColumn(0).getString(), camera);
                                   return camera;
                                 });
  });
  for (pipeline::Event& event :
       SelectEvents("SELECT * FROM events WHERE unfinished = ? ORDER BY id", 1)) {
    const auto camera = std::ranges::find(cameras, event.camera, &CameraRecord::name);
    if (camera != cameras.end()) camera->checkpoint.unfinished = std::move(event);
  }
  return cameras;
}

std::vector<TimeSpan> HubStore::SleepPeriods(const std::string& camera, TimeSpan period) {
  return WithDatabase([&] { return sleep_periods_.Within(*database_, camera, period); });
}

std::vector<TimeSpan> HubStore::BlindPeriods(const std::string& camera, TimeSpan period) {
  std::vector<TimeSpan> known = SleepPeriods(camera, period);
  std::ranges::copy(WithDatabase([&] { return watched_.Within(*database_, camera, period); }),
                    std::back_inserter(known));
  known.push_back({period.end, period.end});
  std::ranges::sort(known, {}, &TimeSpan::start);
  std::vector<TimeSpan> blind;
  Time reached = period.start;
  for (const auto& [start, end] : known) {
    if (start - reached >= kMinBlindPeriod) blind.push_back({.start = reached, .end = start});
    reached = std::max(reached, end);
  }
  return blind;
}

}  // namespace eyelid::storage
