#pragma once

// This header is slow to compile, so include it from .cc files only.

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include <filesystem>
#include <memory>
#include <stdexcept>

namespace eyelid::storage {

struct Schema {
  int application_id = 0;
  int format = 0;
  const char* settings = "";  // Pragmas for a new file.
  const char* tables = "";
  // The advice that the error message gives if the file is damaged.
  const char* remedy = "move it away, and a new one will be made";
};

// SQLite cannot make sense of the file, so trying again will not help.
class DamagedDatabase : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Rethrows SQLite's error with the file's name: as DamagedDatabase, with the schema's remedy, if
// the file is damaged, and otherwise as std::runtime_error. Any statement may be the first to meet
// a damaged page, so every user of a database passes each SQLite::Exception through this.
[[noreturn]] void ThrowNamingFile(const SQLite::Exception& error, const std::filesystem::path& file,
                                  const Schema& schema);

// Opens the database, making the file and its folder if need be, for this user alone. Throws
// std::runtime_error, naming the file, if it is another program's or from a later release, and
// DamagedDatabase if it is damaged.
std::unique_ptr<SQLite::Database> OpenDatabase(const std::filesystem::path& file,
                                               const Schema& schema);

template <typename... Values>
SQLite::Statement Prepare(SQLite::Database& database, const char* sql, const Values&... values) {
  SQLite::Statement statement(database, sql);
  SQLite::bind(statement, values...);
  return statement;
}

}  // namespace eyelid::storage
