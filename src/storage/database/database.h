#pragma once

// This header is slow to compile, so include it from .cc files only.

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>

namespace eyelid::storage {

// Converts a file from one format to a later one. It runs within a transaction.
struct Migration {
  int from = 0;
  int to = 0;
  void (*run)(SQLite::Database&) = nullptr;
};

struct Schema {
  int application_id = 0;
  int format = 0;
  const char* settings = "";  // Pragmas for a new file.
  const char* tables = "";
  std::span<const Migration> migrations;  // In order, with one for each earlier format.
  // The advice that the error message gives if the file is damaged.
  const char* remedy = "move it away, and a new one will be made";
};

// SQLite cannot make sense of the file, so trying again will not help.
class DamagedDatabase : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A stored value makes no sense, although SQLite can read it.
struct DamagedRecord : SQLite::Exception {
  explicit DamagedRecord(const char* cause);
};

// Rethrows SQLite's error with the file's name: as DamagedDatabase, with the schema's remedy, if
// the file is damaged, and otherwise as std::runtime_error. Any statement may be the first to meet
// a damaged page, so every user of a database passes each SQLite::Exception through this.
[[noreturn]] void ThrowNamingFile(const SQLite::Exception& error, const std::filesystem::path& file,
                                  const Schema& schema);

// Opens the database, making the file and its folder if need be, for this user alone. A file in an
// earlier format is migrated in place: a kill leaves it whole in one format or the other, and the
// old data is overwritten. Throws std::runtime_error, naming the file, if it is another program's
// or from a later release, and DamagedDatabase if it is damaged.
std::unique_ptr<SQLite::Database> OpenDatabase(const std::filesystem::path& file,
                                               const Schema& schema);

// Opens a database that must not be changed, and throws as OpenDatabase() does. For a file in an
// earlier format, it returns a migrated copy, which is deleted as it is closed.
std::unique_ptr<SQLite::Database> OpenToRead(const std::filesystem::path& file,
                                             const Schema& schema);

template <typename... Values>
SQLite::Statement Prepare(SQLite::Database& database, const char* sql, const Values&... values) {
  SQLite::Statement statement(database, sql);
  SQLite::bind(statement, values...);
  return statement;
}

}  // namespace eyelid::storage
