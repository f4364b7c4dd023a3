#include "run/live_hub/salvage.h"

#include <fmt/ranges.h>

#include <vector>

#include "storage/gates/database.h"

namespace eyelid::run {
namespace {

// Copying stops at the first damaged page. The tables hold only whole numbers and text.
void CopyRows(SQLite::Database& damaged, SQLite::Database& fresh, const std::string& table,
              const char* direction) try {
  SQLite::Statement rows(damaged,
                         fmt::format("SELECT * FROM {} ORDER BY rowid {}", table, direction));
  SQLite::Statement insert(
      fresh, fmt::format("INSERT OR IGNORE INTO {} VALUES ({})", table,
                         fmt::join(std::vector<char>(rows.getColumnCount(), '?'), ", ")));
  for (; rows.executeStep(); insert.reset()) {
    for (int column = 0; column < rows.getColumnCount(); ++column) {
      const SQLite::Column value = rows.getColumn(column);
      if (value.isInteger()) {
        insert.bind(column + 1, value.getInt64());
      } else {
        insert.bind(column + 1, value.getString());
      }
    }
    insert.exec();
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

void Salvage(const std::filesystem::path& damaged, SQLite::Database& fresh) try {
  SQLite::Database source(absolute(damaged).string(), SQLite::OPEN_READWRITE);
  // With this, SQLite also reads a file that is shorter than its header says.
  source.exec("PRAGMA writable_schema = ON");
  SQLite::Transaction transaction(fresh);
  for (SQLite::Statement tables(fresh, "SELECT name FROM sqlite_schema WHERE type = 'table'");
       tables.executeStep();) {
    for (const char* direction : {"ASC", "DESC"})
      CopyRows(source, fresh, tables.getColumn(0).getString(), direction);
  }
  transaction.commit();
} catch (const SQLite::Exception&) {
  return;  // The rows are still in the damaged file.
}

}  // namespace eyelid::run
