#include "run/live_hub/event_store.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "base/temp_folder.h"

namespace eyelid::run {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr size_t kPageBytes = 4096;
constexpr int64_t kEvents = 200;

class DamagedEventStore : public testing::Test {
 protected:
  DamagedEventStore() {
    EventStore event_store(folder_.path(), log_);
    for (int64_t id = 1; id <= kEvents; ++id) event_store.Put(EventWith(id));
    event_store.Put(CameraRecord{.name = "porch", .done = {.boot = 7, .next = 9}});
    event_store.AddWatched("porch", {0s, 100s});
    event_store.Flush();
  }

  static LiveEvent EventWith(int64_t id) {
    return {.id = id,
            .camera = "porch",
            .source = "number " + std::to_string(id) + ".",
            .span = {1s * id, 1s * id + 1s},
            .labels = {"person"}};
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

TEST_F(DamagedEventStore, EachFileWithABadHeaderIsKeptAndNamed) {
  for (const char* name : {"events.damaged-1.db", "events.damaged-2.db"}) {
    const std::string damaged = Overwrite(0, 100);
    lines_.clear();
    EventStore event_store(folder_.path(), log_);
    event_store.Put(EventWith(kEvents + 1));
    event_store.Flush();
    EXPECT_EQ(event_store.error(), "");
    EXPECT_EQ(event_store.List({}).size(), 1);
    EXPECT_TRUE(ReadFile(folder_ / name) == damaged);
    EXPECT_THAT(lines_,
                ElementsAre(AllOf(HasSubstr(file_.string() + " is damaged"), HasSubstr(name))));
  }
}

TEST_F(DamagedEventStore, APageThatIsMetLaterCostsOnlyItsOwnEvents) {
  Overwrite(ReadFile(file_).find("number 100.") / kPageBytes * kPageBytes, kPageBytes);
  EventStore event_store(folder_.path(), log_);
  EXPECT_EQ(event_store.notice(), "");
  const std::vector<LiveEvent> events = event_store.List({});
  EXPECT_THAT(event_store.notice(), HasSubstr("events.damaged-1.db"));
  EXPECT_FALSE(event_store.Event(100));
  ASSERT_GT(events.size(), kEvents - 20);
  EXPECT_EQ(events.front().id, kEvents);
  EXPECT_EQ(events.back().id, 1);
  EXPECT_EQ(event_store.Cameras().at(0).done.next, 9);
  EXPECT_THAT(event_store.BlindPeriods("porch", {0s, 100s}), testing::IsEmpty());
}

TEST_F(DamagedEventStore, NewEventsAreStoredWhicheverPageIsDamaged) {
  // The rest of the file is reserved space.
  constexpr size_t kPagesTried = 12;
  const std::string whole = ReadFile(file_);
  for (size_t page = 0; page <= kPagesTried; ++page) {
    SCOPED_TRACE(page);
    WriteFile(file_, page < kPagesTried ? whole : whole.substr(0, whole.size() / 2));
    if (page < kPagesTried) Overwrite(page * kPageBytes, kPageBytes);
    {
      EventStore event_store(folder_.path(), log_);
      event_store.Put(EventWith(kEvents + 1));
      event_store.Put(CameraRecord{.name = "shed"});
      event_store.AddWatched("shed", {0s, 10s});
      event_store.AddSleep("shed", {10s, 20s});
      event_store.Flush();
      EXPECT_EQ(event_store.error(), "");
    }
    EventStore event_store(folder_.path(), log_);
    EXPECT_EQ(event_store.List({.camera = "porch"}).at(0).id, kEvents + 1);
    EXPECT_THAT(event_store.BlindPeriods("shed", {0s, 20s}), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace eyelid::run
