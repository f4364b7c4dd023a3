#include "storage/gates/database.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <system_error>

#include "base/files.h"

namespace eyelid::storage {
namespace {

// Another program's save takes a second or two, and many may be queued.
constexpr int kBusyTimeoutMs = 120'000;

// The file is private because it holds pictures from the user's cameras. SQLite gives its journal
// the same permissions.
std::filesystem::path MakePrivateFile(const std::filesystem::path& file) {
  MakePrivateFolder(file.parent_path());
  // Only a new file is opened: closing one that is in use would drop this process's locks on it.
  const int descriptor =
      open(file.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor >= 0) {
    close(descriptor);
  } else if (errno != EEXIST) {
    throw std::system_error(errno, std::generic_category());
  }
  return std::filesystem::absolute(file);
}

}  // namespace

void ThrowNamingFile(const SQLite::Exception& error, const std::filesystem::path& file,
                     const Schema& schema) {
  if (error.getErrorCode() == SQLITE_CORRUPT || error.getErrorCode() == SQLITE_NOTADB) {
    throw DamagedDatabase(
        fmt::format("{} is damaged ({}): {}", file.string(), error.what(), schema.remedy));
  }
  throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
}

std::unique_ptr<SQLite::Database> OpenDatabase(const std::filesystem::path& file,
                                               const Schema& schema) try {
  auto database = std::make_unique<SQLite::Database>(MakePrivateFile(file).string(),
                                                     SQLite::OPEN_READWRITE, kBusyTimeoutMs);
  const auto number = [&](const char* sql) { return database->execAndGet(sql).getInt(); };
  const auto is_new = [&] { return number("SELECT count(*) FROM sqlite_schema") == 0; };
  // With secure_delete, the data of a forgotten camera is overwritten.
  database->exec("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
  if (is_new()) {
    database->exec(schema.settings);
    SQLite::Transaction transaction(*database, SQLite::TransactionBehavior::IMMEDIATE);
    if (is_new()) {  // Another program may have made the tables first.
      database->exec(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}",
                                 schema.tables, schema.application_id, schema.format));
    }
    transaction.commit();
  }
  if (number("PRAGMA application_id") != schema.application_id)
    throw std::runtime_error("Eyelid did not write it");
  if (const int format = number("PRAGMA user_version"); format != schema.format) {
    throw std::runtime_error(fmt::format(
        "it is in format {}, from a later release; this one reads {}", format, schema.format));
  }
  return database;
} catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, file, schema);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
}

}  // namespace eyelid::storage
