#include "storage/database/database.h"

#include <gmock/gmock.h>

#include <array>
#include <csignal>

#include "base/files.h"
#include "base/temp_folder.h"

namespace eyelid::storage {
namespace {

using testing::HasSubstr;

constexpr int kRows =
    20'000;  // These overflow SQLite's cache, so a migration writes before it commits.
constexpr Schema kFirst{
    .application_id = 1, .format = 1, .tables = "CREATE TABLE old (text TEXT);"};

void ToUpperCase(SQLite::Database& database) {
  database.exec("CREATE TABLE new AS SELECT upper(text) AS text FROM old; DROP TABLE old");
}

void AddRow(SQLite::Database& database) { database.exec("INSERT INTO new VALUES ('LAST')"); }

void Crash(SQLite::Database& /*database*/) { std::ignore = std::raise(SIGKILL); }

constexpr std::array kMigrations = {Migration{1, 2, ToUpperCase}, Migration{2, 3, AddRow}};
constexpr std::array kCrashing = {Migration{1, 2, ToUpperCase}, Migration{2, 3, Crash}};
constexpr Schema kThird{.application_id = 1, .format = 3, .migrations = kMigrations};

// The parameter is the file's journal mode.
class Migrating : public testing::TestWithParam<const char*> {
 protected:
  Migrating() {
    const auto database = OpenDatabase(file_, kFirst);
    database->exec(std::string("PRAGMA journal_mode = ") + GetParam());
    Prepare(*database,
            "WITH RECURSIVE n(i) AS (VALUES (1) UNION SELECT i + 1 FROM n LIMIT ?) INSERT INTO old "
            "SELECT 'secret' || hex(zeroblob(100)) FROM n",
            kRows)
        .exec();
  }

  static int RowsIn(SQLite::Database& database) {
    return database.execAndGet("SELECT count(*) FROM new").getInt();
  }

  TempFolder folder_;
  std::filesystem::path file_ = folder_ / "a.db";
};

TEST_P(Migrating, RunsEachStepOnceAndLeavesNoOldData) {
  for (int opening = 0; opening < 2; ++opening) {
    const auto database = OpenDatabase(file_, kThird);
    EXPECT_EQ(RowsIn(*database), kRows + 1);
    for (const auto& file : std::filesystem::directory_iterator(folder_.path())) {
      EXPECT_EQ(ReadFile(file).find("secret"), std::string::npos) << file;
    }
  }
  EXPECT_THAT(
      [&] { OpenDatabase(file_, kFirst); },
      testing::ThrowsMessage<std::runtime_error>(HasSubstr("format 3, from a later release")));
}

TEST_P(Migrating, LosesNothingToAKill) {
  EXPECT_EXIT(OpenDatabase(file_, {.application_id = 1, .format = 3, .migrations = kCrashing}),
              testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(OpenDatabase(file_, kFirst)->execAndGet("SELECT count(*) FROM old").getInt(), kRows);
  EXPECT_EQ(RowsIn(*OpenDatabase(file_, kThird)), kRows + 1);
}

TEST_P(Migrating, ToReadLeavesTheFileAsItWas) {
  const std::string before = ReadFile(file_);
  EXPECT_EQ(RowsIn(*OpenToRead(file_, kThird)), kRows + 1);
  EXPECT_TRUE(ReadFile(file_) == before);
}

INSTANTIATE_TEST_SUITE_P(Journals, Migrating, testing::Values("DELETE", "WAL"));

}  // namespace
}  // namespace eyelid::storage
