#pragma once

// This header is slow to compile, so include it from .cc files only.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "storage/database/database.h"
#include "storage/events/camera_record.h"
#include "storage/events/records.h"

namespace eyelid::storage {

// Reads and writes the rows of observations, events and cameras, for a scan and for a hub. The
// caller makes the transactions. Each method throws SQLite::Exception, which may be a
// DamagedRecord.
class EventTables {
 public:
  // The database must outlive this object.
  explicit EventTables(SQLite::Database& database) : database_(database) {}

  // Replaces the log and events of a scan's file, whose rows were `before`. `labels` are those that
  // the log refers to.
  RowChecksums PutFile(int64_t file, const FileResult& result,
                       std::span<const vision::Label> labels, const RowChecksums& before);
  void ReadFile(int64_t file, const RowChecksums& checksums, FileParts parts, FileResult& result);
  void EraseFile(int64_t file);

  // Adds an observation to a live camera's log, and returns about how much room it takes.
  int64_t AddLive(const std::string& camera, Time received,
                  const pipeline::Observation& observation, std::span<const vision::Label> labels);
  // A pending event is one that a restarted hub must take up again.
  void PutLive(const pipeline::Event& event, bool pending);
  void PutCamera(const CameraRecord& camera);
  // Reads the event in the current row of `SELECT * FROM events`.
  pipeline::Event ReadEvent(const SQLite::Statement& row);

 private:
  // Returns the statement for this text, with the values bound. It is prepared only once, because a
  // scan's results are read file by file.
  template <typename Values>
  SQLite::Statement& Bound(const std::string& sql, const Values& values);
  template <typename Values>
  void Insert(const char* table, const Values& values);
  template <typename Owner>
  void InsertObservation(const Owner& owner, const pipeline::Observation& observation,
                         std::span<const vision::Label> labels);
  template <typename Owner>
  void InsertEvent(const Owner& owner, const pipeline::Event& event);
  std::vector<pipeline::Observation> ReadLog(int64_t file);

  SQLite::Database& database_;
  std::map<std::string, SQLite::Statement> statements_;
};

}  // namespace eyelid::storage
