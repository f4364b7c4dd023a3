#pragma once

// Heavy: include this from .cc files only.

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
  const char* remedy = "move it away, and a new one will be made";  // For a damaged file.
};

// SQLite cannot make sense of the file, so trying again will not help.
class DamagedDatabase : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws SQLite's error again with the file's name: as DamagedDatabase, with the schema's remedy,
// if it is damage, and otherwise as std::runtime_error. Any statement may be the first to meet a
// damaged page, so whatever uses a database passes each SQLite::Exception through this.
[[noreturn]] void ThrowNamingFile(const SQLite::Exception& error, const std::filesystem::path& file,
                                  const Schema& schema);

// Makes the file and its folder if need be, for this user alone. Throws std::runtime_error, naming
// it, if it is another program's or from a later release, and DamagedDatabase.
std::unique_ptr<SQLite::Database> OpenDatabase(const std::filesystem::path& file,
                                               const Schema& schema);

template <typename... Values>
SQLite::Statement Prepare(SQLite::Database& database, const char* sql, const Values&... values) {
  SQLite::Statement statement(database, sql);
  SQLite::bind(statement, values...);
  return statement;
}

}  // namespace eyelid::storage
