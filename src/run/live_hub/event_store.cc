#include "run/live_hub/event_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "run/live_hub/record_json.h"
#include "run/live_hub/salvage.h"
#include "storage/gates/database.h"

namespace eyelid::run {
namespace {

using SQLite::Statement;

constexpr storage::Schema kSchema{.application_id = 0x45794c65,  // "EyLe"
                                  .format = 1,
                                  .tables = R"(
  CREATE TABLE events (
    id INTEGER PRIMARY KEY, camera TEXT NOT NULL, confirmed INTEGER NOT NULL,
    file_bytes INTEGER NOT NULL, unsettled INTEGER NOT NULL, record TEXT NOT NULL);
  CREATE INDEX events_by_camera ON events (camera);
  CREATE INDEX events_by_age ON events (confirmed, file_bytes);
  CREATE TABLE cameras (name TEXT PRIMARY KEY, record TEXT NOT NULL);
  CREATE TABLE watched (
    camera TEXT NOT NULL, start INTEGER NOT NULL, until INTEGER NOT NULL,
    PRIMARY KEY (camera, start));
  CREATE TABLE ballast (bytes BLOB);)",
                                  .remedy = "the hub goes on with a new one"};

// This table of sleep periods is created on opening, since an existing database may lack it.
constexpr const char* kSleepPeriodsTable = R"(
  CREATE TABLE IF NOT EXISTS naps (
    camera TEXT NOT NULL, start INTEGER NOT NULL, until INTEGER NOT NULL,
    PRIMARY KEY (camera, start)))";

// This is room for some thousands of events.
constexpr int64_t kReservedBytes = 2 << 20;
// Shorter gaps are not reported: they are briefer than a visit, and occur normally between two
// frames or two plays of a file.
constexpr Time kMinBlindPeriod = 600ms;

// Damaged rows are skipped, so that one does not lose the rest.
template <typename Record>
std::vector<Record> ReadAll(Statement rows, Record (*read)(const std::string&)) {
  std::vector<Record> records;
  while (rows.executeStep()) {
    try {
      records.push_back(read(rows.getColumn(0).getString()));
    } catch (const std::exception&) {
      continue;
    }
  }
  return records;
}

}  // namespace

template <typename Work>
auto EventStore::WithDatabase(const Work& work) {
  const auto attempt = [&] {
    try {
      if (!database_) Open();
      return work();
    } catch (const SQLite::Exception& error) {
      storage::ThrowNamingFile(error, file_, kSchema);
    }
  };
  try {
    return attempt();
  } catch (const storage::DamagedDatabase& damage) {
    ReplaceDamaged(damage.what());
    return attempt();
  }
}

template <typename... Values>
std::vector<LiveEvent> EventStore::SelectEvents(const char* sql, const Values&... values) {
  return WithDatabase(
      [&] { return ReadAll(storage::Prepare(*database_, sql, values...), ReadEvent); });
}

EventStore::EventStore(const std::filesystem::path& folder, const Log& log)
    : file_(folder / "events.db"), log_(log) {
  last_id_ = WithDatabase(
      [&] { return database_->execAndGet("SELECT coalesce(max(id), 0) FROM events").getInt64(); });
}

EventStore::~EventStore() { Flush(); }

void EventStore::Open() {
  std::unique_ptr<SQLite::Database> database = storage::OpenDatabase(file_, kSchema);
  // In this mode the write-ahead log needs no shared memory, and is overwritten without growing.
  database->exec(
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; "
      "PRAGMA wal_autocheckpoint = 100");
  database->exec(kSleepPeriodsTable);
  database_ = std::move(database);
  Reserve();
}

void EventStore::ReplaceDamaged(const std::string& cause) {
  database_.reset();
  const std::filesystem::path aside = SetAside(file_);
  notice_ = fmt::format(
      "{}, which has what could still be read. The damaged file is kept as {}. The pictures and "
      "clips of any events that were lost stay in their folders until you delete them.",
      cause, aside.filename().string());
  log_(notice_);
  Open();
  Salvage(aside, *database_);
}

// Reserves disk space by writing and deleting a large row. Both the file and its write-ahead log
// keep the space that the row took.
void EventStore::Reserve() try {
  storage::Prepare(*database_, "INSERT INTO ballast VALUES (zeroblob(?))", kReservedBytes).exec();
  database_->exec("DELETE FROM ballast");
} catch (const SQLite::Exception&) {
  return;  // The disk is already full.
}

void EventStore::Write() {
  SQLite::Transaction transaction(*database_);
  for (const auto& [id, event] : events_) {
    if (!event) {
      storage::Prepare(*database_, "DELETE FROM events WHERE id = ?", id).exec();
      continue;
    }
    const bool pending = event->open || event->unfinished || event->ClipWanted();
    storage::Prepare(*database_, "INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?)", id,
                     event->camera, event->confirmed.count(),
                     event->files.snapshot_bytes + event->files.clip_bytes, pending ? 1 : 0,
                     StoredText(*event))
        .exec();
  }
  for (const auto& [name, camera] : cameras_) {
    (camera ? storage::Prepare(*database_, "INSERT OR REPLACE INTO cameras VALUES (?, ?)", name,
                               StoredText(*camera))
            : storage::Prepare(*database_, "DELETE FROM cameras WHERE name = ?", name))
        .exec();
  }
  for (const SpanTable* table : {&watched_, &sleep_periods_})
    table->Write(*database_, watched_since_);
  transaction.commit();
}

void EventStore::Flush() try {
  if (events_.empty() && cameras_.empty() && watched_.empty() && sleep_periods_.empty() &&
      !watched_since_)
    return;
  WithDatabase([&] { Write(); });
  events_.clear();
  cameras_.clear();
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
  error_ = fmt::format("Events cannot be stored, and wait in memory: {}.", error.what());
}

int64_t EventStore::NewId(Time now) {
  // Ids come from the clock, so that a deleted event's id is not reused.
  return last_id_ = std::max(last_id_ + 1, now / 1ms);
}

std::optional<LiveEvent> EventStore::Event(int64_t id) {
  if (const auto held = events_.find(id); held != events_.end()) return held->second;
  const std::vector<LiveEvent> stored = SelectEvents("SELECT record FROM events WHERE id = ?", id);
  return stored.empty() ? std::nullopt : std::optional(stored[0]);
}

std::vector<LiveEvent> EventStore::List(const EventQuery& query) {
  const int64_t rows = query.limit + std::ssize(events_);
  std::vector<LiveEvent> events =
      query.camera
          ? SelectEvents(
                "SELECT record FROM events WHERE camera = ? AND id < ? ORDER BY id DESC LIMIT ?",
                *query.camera, query.before, rows)
          : SelectEvents("SELECT record FROM events WHERE id < ? ORDER BY id DESC LIMIT ?",
                         query.before, rows);
  std::erase_if(events, [&](const LiveEvent& event) { return events_.contains(event.id); });
  for (const auto& [id, event] : events_) {
    if (event && id < query.before && query.camera.value_or(event->camera) == event->camera)
      events.push_back(*event);
  }
  std::ranges::sort(events, std::greater(), &LiveEvent::id);
  events.resize(std::min(std::ssize(events), query.limit));
  return events;
}

std::vector<LiveEvent> EventStore::Pending() {
  return SelectEvents("SELECT record FROM events WHERE unsettled = ? ORDER BY id", 1);
}

std::vector<LiveEvent> EventStore::ConfirmedBefore(Time time) {
  return SelectEvents("SELECT record FROM events WHERE confirmed < ? ORDER BY confirmed LIMIT 256",
                      time.count());
}

std::vector<LiveEvent> EventStore::OldestWithFiles() {
  return SelectEvents("SELECT record FROM events WHERE file_bytes > ? ORDER BY confirmed LIMIT 256",
                      0);
}

int64_t EventStore::FileBytes() {
  return WithDatabase(
      [&] { return database_->execAndGet("SELECT total(file_bytes) FROM events").getInt64(); });
}

std::vector<CameraRecord> EventStore::Cameras() {
  return WithDatabase(
      [&] { return ReadAll(Statement(*database_, "SELECT record FROM cameras"), ReadCamera); });
}

std::vector<TimeSpan> EventStore::SleepPeriods(const std::string& camera, TimeSpan period) {
  return WithDatabase([&] { return sleep_periods_.Within(*database_, camera, period); });
}

std::vector<TimeSpan> EventStore::BlindPeriods(const std::string& camera, TimeSpan period) {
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

}  // namespace eyelid::run
