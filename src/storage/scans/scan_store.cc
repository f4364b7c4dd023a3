#include "storage/scans/scan_store.h"

#include <fmt/format.h>

#include <fstream>

#include "storage/gates/database.h"
#include "storage/gates/encoding.h"
#include "storage/scans/record_bytes.h"

namespace eyelid::storage {
namespace {

constexpr Schema kLedgerSchema = {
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

constexpr std::string_view kCardColumns =
    "id, name, camera, view, place, rank, bytes, written, changed, content, complete, settled";
constexpr int kRecordColumn = 12;

FileKey ReadCard(const SQLite::Statement& row) {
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
  entry.key = ReadCard(row);
  entry.file.name = entry.key.name;
  entry.file.camera = CameraName(entry.key.camera, entry.key.view);
  return entry;
}

SQLite::Statement WithCard(SQLite::Database& database, const std::string& sql,
                           const FileKey& card) {
  return Prepare(database, sql.c_str(), card.id, card.name, card.camera, card.view, card.place,
                 card.rank, card.stamp.bytes, card.stamp.written_ns, card.stamp.changed_ns,
                 card.fingerprint, card.complete ? 1 : 0, card.settled ? 1 : 0);
}

// The record is the statement's last value.
void RunWithRecord(SQLite::Statement statement, const std::string& record) {
  statement.bindNoCopy(statement.getBindParameterCount(), record.data(),
                       static_cast<int>(record.size()));
  statement.exec();
}

}  // namespace

ScanStore::ScanStore(const std::filesystem::path& folder) : file_(folder / kFileName) {
  // It is for whoever may read the results beside it, and not for this user alone.
  if (!ExistsIn(folder)) std::ofstream(file_).close();
  database_ = OpenDatabase(file_, kLedgerSchema);
}

ScanStore::~ScanStore() = default;

void ScanStore::Explain() const try { throw; } catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, file_, kLedgerSchema);
} catch (const DamagedRecord& error) {
  throw DamagedDatabase(
      fmt::format("{} is damaged ({}): {}", file_.string(), error.what(), kLedgerSchema.remedy));
}

void ScanStore::Verify() try {
  const std::scoped_lock lock(mutex_);
  if (database_->execAndGet("PRAGMA integrity_check(1)").getString() != "ok")
    throw DamagedRecord("it fails SQLite's integrity check");
} catch (...) {
  Explain();
}

bool ScanStore::ExistsIn(const std::filesystem::path& folder) { return exists(folder / kFileName); }

void ScanStore::Transaction(const std::function<void()>& work) try {
  const std::scoped_lock lock(mutex_);
  SQLite::Transaction transaction(*database_);
  work();
  transaction.commit();
} catch (...) {
  Explain();
}

std::optional<ScanHeader> ScanStore::Header() try {
  const std::scoped_lock lock(mutex_);
  SQLite::Statement row(*database_, "SELECT record FROM head");
  return row.executeStep() ? std::optional(FromBytes<ScanHeader>(row.getColumn(0).getString()))
                           : std::nullopt;
} catch (...) {
  Explain();
}

void ScanStore::Put(const ScanHeader& head) try {
  const std::scoped_lock lock(mutex_);
  RunWithRecord({*database_, "REPLACE INTO head VALUES (1, ?)"}, ToBytes(head));
} catch (...) {
  Explain();
}

std::optional<FileRecord> ScanStore::Entry(int64_t id) try {
  const std::scoped_lock lock(mutex_);
  SQLite::Statement row = Prepare(*database_, "SELECT * FROM files WHERE id = ?", id);
  return row.executeStep() ? std::optional(ReadEntry(row)) : std::nullopt;
} catch (...) {
  Explain();
}

void ScanStore::Put(const FileRecord& entry) try {
  const std::scoped_lock lock(mutex_);
  RunWithRecord(
      WithCard(*database_, "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               entry.key),
      ToBytes(entry));
} catch (...) {
  Explain();
}

void ScanStore::Update(const FileKey& card) try {
  const std::scoped_lock lock(mutex_);
  WithCard(*database_,
           fmt::format("UPDATE files SET ({}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?1",
                       kCardColumns),
           card)
      .exec();
} catch (...) {
  Explain();
}

void ScanStore::Erase(int64_t id) try {
  const std::scoped_lock lock(mutex_);
  Prepare(*database_, "DELETE FROM files WHERE id = ?", id).exec();
} catch (...) {
  Explain();
}

void ScanStore::MarkSettled(const std::string& camera) try {
  const std::scoped_lock lock(mutex_);
  Prepare(*database_, "UPDATE files SET settled = 1 WHERE camera = ? AND complete AND NOT settled",
          camera)
      .exec();
} catch (...) {
  Explain();
}

void ScanStore::ForEachEntry(const std::function<void(FileRecord&)>& visit) try {
  const std::scoped_lock lock(mutex_);
  for (SQLite::Statement rows(*database_, "SELECT * FROM files ORDER BY camera, place, rank");
       rows.executeStep();) {
    FileRecord entry = ReadEntry(rows);
    visit(entry);
  }
} catch (...) {
  Explain();
}

void ScanStore::ForEachFileKey(const std::function<void(FileKey&)>& visit) try {
  const std::scoped_lock lock(mutex_);
  for (SQLite::Statement rows(*database_,
                              fmt::format("SELECT {} FROM files ORDER BY id", kCardColumns));
       rows.executeStep();) {
    FileKey card = ReadCard(rows);
    visit(card);
  }
} catch (...) {
  Explain();
}

std::vector<ViewRecord> ScanStore::Views(const std::string& camera) try {
  const std::scoped_lock lock(mutex_);
  std::vector<ViewRecord> stations;
  for (SQLite::Statement rows =
           Prepare(*database_, "SELECT record FROM stations WHERE camera = ? ORDER BY view, medium",
                   camera);
       rows.executeStep();) {
    ViewRecord& view_state =
        stations.emplace_back(FromBytes<ViewRecord>(rows.getColumn(0).getString()));
    view_state.camera = camera;
    view_state.gate.camera = CameraName(camera, view_state.view);
  }
  return stations;
} catch (...) {
  Explain();
}

void ScanStore::Put(const ViewRecord& view_state) try {
  const std::scoped_lock lock(mutex_);
  RunWithRecord(Prepare(*database_, "REPLACE INTO stations VALUES (?, ?, ?, ?)", view_state.camera,
                        view_state.view, static_cast<int>(view_state.gate.medium)),
                ToBytes(view_state));
} catch (...) {
  Explain();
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
  Explain();
}

void ScanStore::PutThumbnails(const std::string& camera, int view,
                              const std::vector<Image>& thumbnails) try {
  const std::scoped_lock lock(mutex_);
  RunWithRecord(Prepare(*database_, "REPLACE INTO thumbnails VALUES (?, ?, ?)", camera, view),
                EncodeThumbnails(thumbnails));
} catch (...) {
  Explain();
}

}  // namespace eyelid::storage
