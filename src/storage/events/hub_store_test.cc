#include "storage/events/hub_store.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "base/temp_folder.h"
#include "storage/database/database.h"

namespace eyelid::storage {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr size_t kPageBytes = 4096;
constexpr int64_t kEvents = 200;

class DamagedHubStore : public testing::Test {
 protected:
  DamagedHubStore() {
    HubStore store(folder_.path(), log_);
    for (int64_t id = 1; id <= kEvents; ++id) store.Put(EventWith(id));
    store.Put(CameraRecord{.name = "porch", .done = {.boot = 7, .next = 9}});
    store.AddWatched("porch", {0s, 100s});
    store.Flush();
  }

  static pipeline::Event EventWith(int64_t id) {
    return {.id = id,
            .camera = "porch",
            .source = "number " + std::to_string(id) + ".",
            .span = {1s * id, 1s * id + 1s},
            .labels = {"person"},
            .boxes = std::vector<Box>(16)};
  }
  // Returns the file's new contents.
  std::string Overwrite(size_t start, size_t size) {
    std::string bytes = ReadFile(file_).replace(start, size, size, '\xff');
    WriteFile(file_, bytes);
    return bytes;
  }

  TempFolder folder_;
  std::filesystem::path file_ = folder_ / "events.db";
  std::vector<std::string> lines_;
  Log log_ = [this](const std::string& line) { lines_.push_back(line); };
};

TEST(HubStore, DeletesTheOldestObservationsByAgeAndThenBySize) {
  constexpr int kAdded = 1000;
  const TempFolder folder;
  const Log log = [](const std::string& /*line*/) {};
  const std::vector<vision::Label> labels = {{"person"}};
  std::optional<HubStore> store(std::in_place, folder.path(), log);
  EXPECT_EQ(store->PruneObservations(Time{}, INT64_MAX), 0);
  for (int second = 0; second < kAdded; ++second) {
    pipeline::Observation observation;
    observation.frame_number = second;
    observation.findings.resize(2);
    store->AddObservation("porch", second * 1s, observation, labels);
  }
  store->Flush();
  const int64_t bytes = store->PruneObservations(400s, INT64_MAX);
  // Closes the store, which has the file to itself, and describes the rows that are left.
  const auto rows_left = [&] {
    store.reset();
    return SQLite::Database(folder / "events.db")
        .execAndGet(
            "SELECT min(frame) || ' to ' || max(frame) || ': ' || (SELECT count(*) FROM "
            "detections) FROM observations WHERE camera = 'porch'")
        .getString();
  };
  EXPECT_EQ(rows_left(), "400 to 999: 1200");

  store.emplace(folder.path(), log);
  EXPECT_EQ(store->PruneObservations(400s, bytes / 2), bytes / 2);
  EXPECT_EQ(rows_left(), "700 to 999: 600");
}

TEST_F(DamagedHubStore, EachFileWithABadHeaderIsKeptAndNamed) {
  for (const char* name : {"events.damaged-1.db", "events.damaged-2.db"}) {
    const std::string damaged = Overwrite(0, 100);
    lines_.clear();
    HubStore store(folder_.path(), log_);
    store.Put(EventWith(kEvents + 1));
    store.Flush();
    EXPECT_EQ(store.error(), "");
    EXPECT_EQ(store.List({}).size(), 1);
    EXPECT_TRUE(ReadFile(folder_ / name) == damaged);
    EXPECT_THAT(lines_,
                ElementsAre(AllOf(HasSubstr(file_.string() + " is damaged"), HasSubstr(name))));
  }
}

TEST_F(DamagedHubStore, APageThatIsMetLaterCostsOnlyItsOwnEvents) {
  Overwrite(ReadFile(file_).find("number 100.") / kPageBytes * kPageBytes, kPageBytes);
  HubStore store(folder_.path(), log_);
  EXPECT_EQ(store.notice(), "");
  const std::vector<pipeline::Event> events = store.List({});
  EXPECT_THAT(store.notice(), HasSubstr("events.damaged-1.db"));
  EXPECT_FALSE(store.Event(100));
  ASSERT_GT(events.size(), kEvents - 20);
  EXPECT_EQ(events.front().id, kEvents);
  EXPECT_EQ(events.back().id, 1);
  EXPECT_EQ(store.Cameras().at(0).done.next, 9);
  EXPECT_THAT(store.BlindPeriods("porch", {0s, 100s}), testing::IsEmpty());
}

TEST_F(DamagedHubStore, NewEventsAreStoredWhicheverPageIsDamaged) {
  // The rest of the file is reserved space.
  constexpr size_t kPagesTried = 36;
  const std::string whole = ReadFile(file_);
  for (size_t page = 0; page <= kPagesTried; ++page) {
    SCOPED_TRACE(page);
    WriteFile(file_, page < kPagesTried ? whole : whole.substr(0, whole.size() / 2));
    if (page < kPagesTried) Overwrite(page * kPageBytes, kPageBytes);
    {
      HubStore store(folder_.path(), log_);
      store.Put(EventWith(kEvents + 1));
      store.Put(CameraRecord{.name = "shed"});
      store.AddWatched("shed", {0s, 10s});
      store.AddSleep("shed", {10s, 20s});
      store.Flush();
      EXPECT_EQ(store.error(), "");
    }
    HubStore store(folder_.path(), log_);
    EXPECT_EQ(store.List({.camera = "porch"}).at(0).id, kEvents + 1);
    EXPECT_THAT(store.BlindPeriods("shed", {0s, 20s}), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace eyelid::storage
