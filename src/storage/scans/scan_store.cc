#include "storage/scans/scan_store.h"

#include <fmt/format.h>

#include <fstream>

#include "storage/gates/database.h"
#include "storage/gates/encoding.h"
#include "storage/scans/record_bytes.h"

namespace eyelid::storage {
namespace {

constexpr Schema kScanStoreSchema = {
    .application_id = 0x45794c67,  // "EyLg"
    .format = 1,
    .tables = R"(
  CREATE TABLE head (id INTEGER PRIMARY KEY CHECK (id = 1), record BLOB NOT NULL);
  CREATE TABLE files (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, camera TEXT NOT NULL, view INTEGER NOT NULL,
    place INTEGER NOT NULL, rank INTEGER NOT NULL,
    bytes INTEGER NOT NULL, written INTEGER NOT NULL, changed INTEGER NOT NULL, content TEXT NOT NULL,
    complete INTEGER NOT NULL, settled INTEGER NOT NULL, record BLOB NOT NULL);
  CREATE INDEX files_in_order ON files (camera, place, rank);
  CREATE TABLE stations (
    camera TEXT NOT NULL, view INTEGER NOT NULL, medium INTEGER NOT NULL, record BLOB NOT NULL,
    PRIMARY KEY (camera, view, medium));
  CREATE TABLE thumbnails (
    camera TEXT NOT NULL, view INTEGER NOT NULL, record BLOB NOT NULL, PRIMARY KEY (camera, view));)",
    .remedy = "repeat that scan with --rescan to start afresh, or with another --out"};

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

FileRecord ReadEntry(const SQLite::Statement& row) {
  auto entry = FromBytes<FileRecord>(row.getColumn(kRecordColumn).getString());
  entry.key = ReadFileKey(row);
  entry.file.name = entry.key.name;
  entry.file.camera = CameraName(entry.key.camera, entry.key.view);
  return entry;
}

SQLite::Statement PrepareWithKey(SQLite::Database& database, const std::string& sql,
                                 const FileKey& key) {
  return Prepare(database, sql.c_str(), key.id, key.name, key.camera, key.view, key.place, key.rank,
                 key.stamp.bytes, key.stamp.written_ns, key.stamp.changed_ns, key.fingerprint,
                 key.complete ? 1 : 0, key.settled ? 1 : 0);
}

// The record is the statement's last value.
void RunWithRecord(SQLite::Statement statement, const std::string& record) {
  statement.bindNoCopy(statement.getBindParameterCount(), record.data(),
                       static_cast<int>(record.size()));
  statement.exec();
}

}  // namespace

ScanStore::ScanStore(const std::filesystem::path& folder) : file_(folder / kFileName) {
  // The file is made here so that it has ordinary permissions, like the results beside it.
  // OpenDatabase() would make it private to this user.
  if (!ExistsIn(folder)) std::ofstream(file_).close();
  database_ = OpenDatabase(file_, kScanStoreSchema);
}

ScanStore::~ScanStore() = default;

void ScanStore::RethrowWithFileName() const try { throw; } catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, file_, kScanStoreSchema);
} catch (const DamagedRecord& error) {
  throw DamagedDatabase(
      fmt::format("{} is damaged ({}): {}", file_.string(), error.what(), kScanStoreSchema.remedy));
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
  return row.executeStep() ? std::optional(FromBytes<ScanHeader>(row.getColumn(0).getString()))
                           : std::nullopt;
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Put(const ScanHeader& header) try {
  const std::scoped_lock lock(mutex_);
  RunWithRecord({*database_, "REPLACE INTO head VALUES (1, ?)"}, ToBytes(header));
} catch (...) {
  RethrowWithFileName();
}

std::optional<FileRecord> ScanStore::Entry(int64_t id) try {
  const std::scoped_lock lock(mutex_);
  SQLite::Statement row = Prepare(*database_, "SELECT * FROM files WHERE id = ?", id);
  return row.executeStep() ? std::optional(ReadEntry(row)) : std::nullopt;
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Put(const FileRecord& entry) try {
  const std::scoped_lock lock(mutex_);
  RunWithRecord(PrepareWithKey(*database_,
                               "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                               entry.key),
                ToBytes(entry));
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Update(const FileKey& key) try {
  const std::scoped_lock lock(mutex_);
  PrepareWithKey(
      *database_,
      fmt::format("UPDATE files SET ({}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?1",
                  kKeyColumns),
      key)
      .exec();
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Erase(int64_t id) try {
  const std::scoped_lock lock(mutex_);
  Prepare(*database_, "DELETE FROM files WHERE id = ?", id).exec();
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

void ScanStore::ForEachEntry(const std::function<void(FileRecord&)>& visit) try {
  const std::scoped_lock lock(mutex_);
  for (SQLite::Statement rows(*database_, "SELECT * FROM files ORDER BY camera, place, rank");
       rows.executeStep();) {
    FileRecord entry = ReadEntry(rows);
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
    ViewRecord& record = records.emplace_back(FromBytes<ViewRecord>(rows.getColumn(0).getString()));
    record.camera = camera;
    record.gate.camera = CameraName(camera, record.view);
  }
  return records;
} catch (...) {
  RethrowWithFileName();
}

void ScanStore::Put(const ViewRecord& record) try {
  const std::scoped_lock lock(mutex_);
  RunWithRecord(Prepare(*database_, "REPLACE INTO stations VALUES (?, ?, ?, ?)", record.camera,
                        record.view, static_cast<int>(record.gate.medium)),
                ToBytes(record));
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
  RunWithRecord(Prepare(*database_, "REPLACE INTO thumbnails VALUES (?, ?, ?)", camera, view),
                EncodeThumbnails(thumbnails));
} catch (...) {
  RethrowWithFileName();
}

}  // namespace eyelid::storage
