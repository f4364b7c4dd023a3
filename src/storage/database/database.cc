#include "storage/database/database.h"

#include <SQLiteCpp/Backup.h>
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

int NumberFrom(SQLite::Database& database, const char* sql) {
  return database.execAndGet(sql).getInt();
}

int FormatOf(SQLite::Database& database) { return NumberFrom(database, "PRAGMA user_version"); }

void CreateIfEmpty(SQLite::Database& database, const Schema& schema) {
  const auto is_new = [&] {
    return NumberFrom(database, "SELECT count(*) FROM sqlite_schema") == 0;
  };
  if (!is_new()) return;
  database.exec(schema.settings);
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  if (is_new()) {  // Another program may have made the tables first.
    database.exec(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}",
                              schema.tables, schema.application_id, schema.format));
  }
  transaction.commit();
}

// Returns whether the file must be migrated, and throws if it cannot be read at all.
bool IsOutdated(SQLite::Database& database, const Schema& schema) {
  const int format = FormatOf(database);
  if (NumberFrom(database, "PRAGMA application_id") != schema.application_id || format < 1)
    throw std::runtime_error("Eyelid did not write it");
  if (format > schema.format)
    throw std::runtime_error(fmt::format(
        "it is in format {}, from a later release; this one reads {}", format, schema.format));
  return format < schema.format;
}

void Migrate(SQLite::Database& database, const Schema& schema) try {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  for (const Migration& migration : schema.migrations) {
    // The format is read within the transaction, since another program may have migrated first.
    if (migration.from != FormatOf(database)) continue;
    migration.run(database);
    database.exec(fmt::format("PRAGMA user_version = {}", migration.to));
  }
  transaction.commit();
} catch (const SQLite::Exception& error) {
  if (error.getErrorCode() != SQLITE_FULL) throw;
  throw std::runtime_error(
      "the disk is too full to convert it to this release's format. It is unchanged: free three "
      "times its size, and try again");
}

// Calls `open`, and adds the file's name to any error.
template <typename Open>
std::unique_ptr<SQLite::Database> NamingFile(const std::filesystem::path& file,
                                             const Schema& schema, const Open& open) try {
  return open();
} catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, file, schema);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
}

}  // namespace

DamagedRecord::DamagedRecord(const char* cause) : SQLite::Exception(cause, SQLITE_CORRUPT) {}

void ThrowNamingFile(const SQLite::Exception& error, const std::filesystem::path& file,
                     const Schema& schema) {
  if (error.getErrorCode() == SQLITE_CORRUPT || error.getErrorCode() == SQLITE_NOTADB) {
    throw DamagedDatabase(
        fmt::format("{} is damaged ({}): {}", file.string(), error.what(), schema.remedy));
  }
  throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
}

std::unique_ptr<SQLite::Database> OpenDatabase(const std::filesystem::path& file,
                                               const Schema& schema) {
  return NamingFile(file, schema, [&] {
    auto database = std::make_unique<SQLite::Database>(MakePrivateFile(file).string(),
                                                       SQLite::OPEN_READWRITE, kBusyTimeoutMs);
    // With secure_delete, whatever is deleted or migrated is overwritten.
    database->exec("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
    CreateIfEmpty(*database, schema);
    if (IsOutdated(*database, schema)) {
      Migrate(*database, schema);
      // These clear old pages from a write-ahead log and shrink the file. On a full disk that can
      // wait.
      database->tryExec("PRAGMA wal_checkpoint(TRUNCATE); VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    }
    return database;
  });
}

std::unique_ptr<SQLite::Database> OpenToRead(const std::filesystem::path& file,
                                             const Schema& schema) {
  return NamingFile(file, schema, [&] {
    // It is opened for writing so that SQLite can roll back what a killed program left unfinished.
    auto database = std::make_unique<SQLite::Database>(absolute(file).string(),
                                                       SQLite::OPEN_READWRITE, kBusyTimeoutMs);
    CreateIfEmpty(*database, schema);
    if (!IsOutdated(*database, schema)) return database;
    auto copy = std::make_unique<SQLite::Database>("", SQLite::OPEN_READWRITE);
    if (SQLite::Backup(*copy, *database).executeStep() != SQLITE_DONE)
      throw std::runtime_error("another program is writing to it");
    Migrate(*copy, schema);
    return copy;
  });
}

}  // namespace eyelid::storage
