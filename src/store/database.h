#pragma once

// Heavy: include this from .cc files only.

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include <filesystem>
#include <memory>

namespace eyelid {

struct Schema {
  int application_id = 0;
  int format = 0;
  const char* settings = "";  // Pragmas for a new file.
  const char* tables = "";
};

// Makes the file and its folder if need be, for this user alone. Throws std::runtime_error, naming
// it, if it is another program's or from a later release.
std::unique_ptr<SQLite::Database> OpenDatabase(const std::filesystem::path& file,
                                               const Schema& schema);

template <typename... Values>
SQLite::Statement Prepare(SQLite::Database& database, const char* sql, const Values&... values) {
  SQLite::Statement statement(database, sql);
  SQLite::bind(statement, values...);
  return statement;
}

}  // namespace eyelid
