#include "storage/events/scan_store.h"

#include <fmt/format.h>

#include <fstream>

#include "storage/events/columns.h"
#include "storage/events/event_tables.h"
#include "storage/events/schema.h"
#include "storage/gates/encoding.h"

namespace eyelid::storage {
namespace {

constexpr std::string_view kKeyColumns =
    "id, name, camera, view, place, rank, bytes, written, changed, content, complete, settled";
constexpr int kRecordColumn = 12;

FileKey ReadFileKey(const SQLite::Statement& row) {
  const auto number = [&](int column) { return row.getColumn(column).getInt64(); };
  const auto text = [&](int column) { return row.getColumn(column).getString(); };
  return {number(0),
          text(1),
          text(2),
          row.getColumn(3).getInt(),
          number(4),
          number(5),
          {number(6), number(7), number(8)},
          text(9),
          number(10) != 0,
          number(11) != 0};
}

FileRecord ReadEntry(const SQLite::Statement& row, FileParts parts, EventTables& tables) {
  FileRecord entry{.key = ReadFileKey(row)};
  RowChecksums checksums;
  FromBytes(row.getColumn(kRecordColumn).getString(), checksums, entry);
  entry.file.name = entry.key.name;
  entry.file.camera = CameraName(entry.key.camera, entry.key.view);
  tables.ReadFile(entry.key.id, checksums, parts, entry.file);
  return entry;
}

// Runs a statement whose values are a key's columns, and then any others.
template <typename... Others>
void ExecuteWithKey(SQLite::Database& database, const std::string& sql, const FileKey& key,
                    const Others&... others) {
  Execute(database, sql, key.id, key.name, key.camera, key.view, key.place, key.rank,
          key.stamp.bytes, key.stamp.written_ns, key.stamp.changed_ns, key.fingerprint,
          key.complete, key.settled, others...);
}

}  // namespace

ScanStore::ScanStore(const std::filesystem::path& folder, Access access)
    : file_(folder / kFileName) {
  // The file is made here so that it has ordinary permissions, like the results beside it.
  // OpenDatabase() would make it private to this user.
  if (!ExistsIn(folder)) std::ofstream(file_).close();
  database_ =
      access == Access::kRead ? OpenToRead(file_, kScanSchema) : OpenDatabase(file_, kScanSchema);
  tables_ = std::make_unique<EventTables>(*database_);
  if (const std::optional<ScanHeader> header = Header()) labels_ = header->scan.labels;
  Transaction(
      [&] { ids_.Reserve(database_->execAndGet("SELECT max(id) FROM events").getInt64()); });
}

ScanStore::~ScanStore() = default;

void ScanStore::RethrowWithFileName() const try { throw; } catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, file_, kScanSchema);
}

void ScanStore::Verify() try {
  const std::scoped_lock lock(mutex_);
  if (database_->execAndGet("PRAGMA integrity_check(1)").getString() != "ok")
    throw DamagedRecord("it fails SQLite's integrity check");
} catch (...) {
  RethrowWithFileName();
}

bool ScanStore::ExistsIn(const std::filesystem::path& folder) { return exists(folder / kFileName); }

void ScanStore::Transaction(const std::function<void()>& work) try {
  const std::scoped_lock lock(mutex_);
  SQLite::Transaction transaction(*database_);
  work();
  transaction.commit();
} catch (...) {
  RethrowWithFileName();
}

std::optional<ScanHeader> ScanStore::Header() try {
  const std::scoped_lock lock(mutex_);
  SQLite::Statement row(*database_, "SELECT record FROM head");
  std::optional<ScanHeader> header;
  if (row.executeStep()) FromBytes(row.getColumn(0).getString(), header.emplace());
  return header;
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Put(const ScanHeader& header) try {
  const std::scoped_lock lock(mutex_);
  Execute(*database_, "REPLACE INTO head VALUES (1, ?)", std::string_view(ToBytes(header)));
  labels_ = header.scan.labels;
} catch (...) {
  RethrowWithFileName();
}

std::optional<FileRecord> ScanStore::Entry(int64_t id, FileParts parts) try {
  const std::scoped_lock lock(mutex_);
  SQLite::Statement row = Prepare(*database_, "SELECT * FROM files WHERE id = ?", id);
  return row.executeStep() ? std::optional(ReadEntry(row, parts, *tables_)) : std::nullopt;
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Put(const FileRecord& entry) try {
  const std::scoped_lock lock(mutex_);
  RowChecksums checksums;
  for (SQLite::Statement row =
           Prepare(*database_, "SELECT record FROM files WHERE id = ?", entry.key.id);
       row.executeStep();)
    FromBytes(row.getColumn(0).getString(), checksums);
  checksums = tables_->PutFile(entry.key.id, entry.file, labels_, checksums);
  ExecuteWithKey(*database_, "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 entry.key, std::string_view(ToBytes(checksums, entry)));
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Update(const FileKey& key) try {
  const std::scoped_lock lock(mutex_);
  ExecuteWithKey(
      *database_,
      fmt::format("UPDATE files SET ({}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?1",
                  kKeyColumns),
      key);
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Erase(int64_t id) try {
  const std::scoped_lock lock(mutex_);
  Execute(*database_, "DELETE FROM files WHERE id = ?", id);
  tables_->EraseFile(id);
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::RenumberTakenIds(std::span<pipeline::Event> events) try {
  const std::scoped_lock lock(mutex_);
  for (const pipeline::Event& event : events) ids_.Reserve(event.id);
  for (pipeline::Event& event : events) {
    if (Prepare(*database_, "SELECT 1 FROM events WHERE id = ?", event.id).executeStep())
      event.id = ids_.Next(Time{});
  }
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::MarkSettled(const std::string& camera) try {
  const std::scoped_lock lock(mutex_);
  Prepare(*database_, "UPDATE files SET settled = 1 WHERE camera = ? AND complete AND NOT settled",
          camera)
      .exec();
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::ForEachEntry(FileParts parts, const std::function<void(FileRecord&)>& visit) try {
  const std::scoped_lock lock(mutex_);
  for (SQLite::Statement rows(*database_, "SELECT * FROM files ORDER BY camera, place, rank");
       rows.executeStep();) {
    FileRecord entry = ReadEntry(rows, parts, *tables_);
    visit(entry);
  }
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::ForEachFileKey(const std::function<void(FileKey&)>& visit) try {
  const std::scoped_lock lock(mutex_);
  for (SQLite::Statement rows(*database_,
                              fmt::format("SELECT {} FROM files ORDER BY id", kKeyColumns));
       rows.executeStep();) {
    FileKey key = ReadFileKey(rows);
    visit(key);
  }
} catch (...) {
  RethrowWithFileName();
}

std::vector<ViewRecord> ScanStore::Views(const std::string& camera) try {
  const std::scoped_lock lock(mutex_);
  std::vector<ViewRecord> records;
  for (SQLite::Statement rows =
           Prepare(*database_, "SELECT record FROM stations WHERE camera = ? ORDER BY view, medium",
                   camera);
       rows.executeStep();) {
    ViewRecord& record = records.emplace_back();
    FromBytes(rows.getColumn(0).getString(), record);
    record.camera = camera;
    record.gate.camera = CameraName(camera, record.view);
  }
  return records;
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Put(const ViewRecord& record) try {
  const std::scoped_lock lock(mutex_);
  Execute(*database_, "REPLACE INTO stations VALUES (?, ?, ?, ?)", record.camera, record.view,
          record.gate.medium, std::string_view(ToBytes(record)));
} catch (...) {
  RethrowWithFileName();
}

std::vector<Image> ScanStore::Thumbnails(const std::string& camera, int view) try {
  const std::scoped_lock lock(mutex_);
  SQLite::Statement row = Prepare(
      *database_, "SELECT record FROM thumbnails WHERE camera = ? AND view = ?", camera, view);
  if (!row.executeStep()) return {};
  try {
    return DecodeThumbnails(row.getColumn(0).getString());
  } catch (const std::invalid_argument&) {
    throw DamagedRecord("its thumbnails do not decode");
  }
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::PutThumbnails(const std::string& camera, int view,
                              const std::vector<Image>& thumbnails) try {
  const std::scoped_lock lock(mutex_);
  Execute(*database_, "REPLACE INTO thumbnails VALUES (?, ?, ?)", camera, view,
          std::string_view(EncodeThumbnails(thumbnails)));
} catch (...) {
  RethrowWithFileName();
}

}  // namespace eyelid::storage
