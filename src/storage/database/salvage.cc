#include "storage/database/salvage.h"

#include <fmt/ranges.h>

#include <vector>

#include "storage/database/database.h"

namespace eyelid::storage {
namespace {

void BindLike(const SQLite::Column& value, SQLite::Statement& insert, int index) {
  if (value.isInteger()) {
    insert.bind(index, value.getInt64());
  } else if (value.isFloat()) {
    insert.bind(index, value.getDouble());
  } else if (value.isText()) {
    insert.bind(index, value.getString());
  } else if (value.isBlob()) {
    insert.bind(index, value.getBlob(), value.getBytes());
  } else {
    insert.bind(index);
  }
}

// Copying stops at the first damaged page. A row that breaks a constraint, as when the row that it
// refers to was lost, is left out.
void CopyRows(SQLite::Database& damaged, SQLite::Database& fresh, const std::string& table,
              const std::string& order) try {
  SQLite::Statement rows(damaged, fmt::format("SELECT * FROM {} ORDER BY {}", table, order));
  SQLite::Statement insert(
      fresh, fmt::format("INSERT INTO {} VALUES ({})", table,
                         fmt::join(std::vector<char>(rows.getColumnCount(), '?'), ", ")));
  for (; rows.executeStep(); insert.tryReset()) {
    for (int column = 0; column < rows.getColumnCount(); ++column)
      BindLike(rows.getColumn(column), insert, column + 1);
    insert.tryExecuteStep();
  }
} catch (const SQLite::Exception&) {
  return;
}

}  // namespace

std::filesystem::path SetAside(const std::filesystem::path& file) {
  std::filesystem::path aside = file;
  for (int number = 1; exists(aside); ++number) {
    aside.replace_filename(
        fmt::format("{}.damaged-{}{}", file.stem().string(), number, file.extension().string()));
  }
  // The log goes first, since SQLite deletes one that it finds without its database.
  for (const char* suffix : {"-wal", "-shm", ""}) {
    if (std::filesystem::exists(file.string() + suffix))
      std::filesystem::rename(file.string() + suffix, aside.string() + suffix);
  }
  return aside;
}

void Salvage(const std::filesystem::path& damaged, const std::filesystem::path& file,
             std::span<const Schema> formats) try {
  SQLite::Database source(absolute(damaged).string(), SQLite::OPEN_READWRITE);
  // With this, SQLite also reads a file that is shorter than its header says.
  source.exec("PRAGMA writable_schema = ON");
  const auto schema = std::ranges::find(formats, source.execAndGet("PRAGMA user_version").getInt(),
                                        &Schema::format);
  if (schema == formats.end()) return;
  const std::unique_ptr<SQLite::Database> fresh = OpenDatabase(file, *schema);

  std::vector<std::pair<std::string, std::string>>
      tables;  // Each name, and the key that orders it.
  for (SQLite::Statement rows(*fresh,
                              "SELECT name, iif(sql LIKE '%WITHOUT ROWID', '1', 'rowid') FROM "
                              "sqlite_schema WHERE type = 'table' ORDER BY rowid");
       rows.executeStep();)
    tables.emplace_back(rows.getColumn(0).getString(), rows.getColumn(1).getString());
  // Each table is committed alone, so that a disk that fills up costs only the last ones.
  for (const auto& [table, key] : tables) {
    SQLite::Transaction transaction(*fresh);
    for (const char* direction : {" ASC", " DESC"})
      CopyRows(source, *fresh, table, key + direction);
    transaction.commit();
  }
} catch (const SQLite::Exception&) {
  return;  // The rows are still in the damaged file.
}

}  // namespace eyelid::storage
