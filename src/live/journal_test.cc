#include "live/journal.h"

#include <gmock/gmock.h>

#include "core/files.h"
#include "core/scratch_folder.h"

namespace eyelid {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr size_t kPageBytes = 4096;
constexpr int64_t kEvents = 200;

class DamagedJournal : public testing::Test {
 protected:
  DamagedJournal() {
    Journal journal(folder_.path(), log_);
    for (int64_t id = 1; id <= kEvents; ++id) journal.Put(EventWith(id));
    journal.Put(CameraRecord{.name = "porch", .done = {.boot = 7, .next = 9}});
    journal.NoteWatched("porch", {0s, 100s});
    journal.Flush();
  }

  static LiveEvent EventWith(int64_t id) {
    return {.id = id,
            .camera = "porch",
            .source = "number " + std::to_string(id) + ".",
            .span = {1s * id, 1s * id + 1s},
            .labels = {"person"}};
  }
  // Returns what the file then holds.
  std::string Overwrite(size_t start, size_t size) {
    std::string bytes = ReadFile(file_).replace(start, size, size, '\xff');
    WriteFile(file_, bytes);
    return bytes;
  }

  ScratchFolder folder_;
  std::filesystem::path file_ = folder_ / "events.db";
  std::vector<std::string> lines_;
  Log log_ = [this](const std::string& line) { lines_.push_back(line); };
};

TEST_F(DamagedJournal, EachFileWithABadHeaderIsKeptAndNamed) {
  for (const char* name : {"events.damaged-1.db", "events.damaged-2.db"}) {
    const std::string damaged = Overwrite(0, 100);
    lines_.clear();
    Journal journal(folder_.path(), log_);
    journal.Put(EventWith(kEvents + 1));
    journal.Flush();
    EXPECT_EQ(journal.trouble(), "");
    EXPECT_EQ(journal.List({}).size(), 1);
    EXPECT_TRUE(ReadFile(folder_ / name) == damaged);
    EXPECT_THAT(lines_,
                ElementsAre(AllOf(HasSubstr(file_.string() + " is damaged"), HasSubstr(name))));
  }
}

TEST_F(DamagedJournal, APageThatIsMetLaterCostsOnlyItsOwnEvents) {
  Overwrite(ReadFile(file_).find("number 100.") / kPageBytes * kPageBytes, kPageBytes);
  Journal journal(folder_.path(), log_);
  EXPECT_EQ(journal.notice(), "");
  const std::vector<LiveEvent> events = journal.List({});
  EXPECT_THAT(journal.notice(), HasSubstr("events.damaged-1.db"));
  EXPECT_FALSE(journal.Event(100));
  ASSERT_GT(events.size(), kEvents - 20);
  EXPECT_EQ(events.front().id, kEvents);
  EXPECT_EQ(events.back().id, 1);
  EXPECT_EQ(journal.Cameras().at(0).done.next, 9);
  EXPECT_THAT(journal.Blind("porch", {0s, 100s}), testing::IsEmpty());
}

TEST_F(DamagedJournal, NewEventsAreStoredWhicheverPageIsDamaged) {
  // The rest of the file is room that it has reserved.
  constexpr size_t kPagesTried = 12;
  const std::string whole = ReadFile(file_);
  for (size_t page = 0; page <= kPagesTried; ++page) {
    SCOPED_TRACE(page);
    WriteFile(file_, page < kPagesTried ? whole : whole.substr(0, whole.size() / 2));
    if (page < kPagesTried) Overwrite(page * kPageBytes, kPageBytes);
    {
      Journal journal(folder_.path(), log_);
      journal.Put(EventWith(kEvents + 1));
      journal.Put(CameraRecord{.name = "shed"});
      journal.NoteWatched("shed", {0s, 10s});
      journal.NoteNap("shed", {10s, 20s});
      journal.Flush();
      EXPECT_EQ(journal.trouble(), "");
    }
    Journal journal(folder_.path(), log_);
    EXPECT_EQ(journal.List({.camera = "porch"}).at(0).id, kEvents + 1);
    EXPECT_THAT(journal.Blind("shed", {0s, 20s}), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace eyelid
