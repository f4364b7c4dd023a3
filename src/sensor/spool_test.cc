#include "sensor/spool.h"

#include <gmock/gmock.h>

#include "core/files.h"
#include "core/scratch_folder.h"
#include "sensor/recorder.h"

namespace eyelid {
namespace {

using testing::ElementsAre;

constexpr uintmax_t kRoom = 1 << 20;

void Fill(Spool& spool, int64_t boot, int count) {
  for (int i = 0; i < count; ++i)
    spool.Add({.boot = boot, .sequence = i, .jpeg = std::string(10'000, 'j'), .views = {{}}});
  spool.Spill(Time::max(), [](const Parcel&) {});
}

std::vector<int64_t> Send(Spool& spool) {
  std::vector<int64_t> sequences;
  while (const std::optional<Parcel> parcel = spool.Next()) sequences.push_back(parcel->sequence);
  return sequences;
}

TEST(Spool, KeepsWhatIsUnansweredOverARestartWhateverTheClockDid) {
  const ScratchFolder folder;
  {
    Spool spool(folder.path(), kRoom);
    Fill(spool, 9, 3);
    spool.Settle(9, 0);
  }
  Spool spool(folder.path(), kRoom);
  Fill(spool, 2, 1);
  EXPECT_THAT(Send(spool), ElementsAre(1, 2));
  spool.Rewind();
  EXPECT_THAT(Send(spool), ElementsAre(1, 2));
  spool.Settle(9, 2);
  EXPECT_THAT(Send(spool), ElementsAre(0));
}

TEST(Spool, DropsTheOldestWhenFullAndLeavesOtherFilesAlone) {
  const ScratchFolder folder;
  WriteFile(folder / "notes.question", "mine");
  Spool spool(folder.path(), 25'000);
  Fill(spool, 1, 5);
  EXPECT_THAT(Send(spool), ElementsAre(3, 4));
  EXPECT_EQ(spool.dropped(), 3);
  EXPECT_EQ(ReadFile(folder / "notes.question"), "mine");
}

TEST(Spool, ADamagedFileCostsOnlyItself) {
  const ScratchFolder folder;
  Spool spool(folder.path(), kRoom);
  Fill(spool, 1, 3);
  WriteFile(folder / "1-1-1.question", "torn");
  EXPECT_THAT(Send(spool), ElementsAre(0, 2));
  EXPECT_EQ(spool.dropped(), 1);
}

TEST(Recorder, KeepsOnlyTheFootageAroundAVisitFromAKeyframeOn) {
  const ScratchFolder folder;
  {
    Recorder recorder(folder.path(), kRoom);
    for (Time time = 0s; time < 300s; time += 1s) {
      recorder.Add({}, {.decode_time = time, .show_time = time, .key = time % 8s == 0s});
      if (time == 101s) recorder.Keep(100s);
      recorder.Save();
    }
  }
  Recorder recorder(folder.path(), kRoom);
  const auto reel = [&](Span span) {
    return recorder.Find({.span = span, .first = true}).value().reel;
  };
  EXPECT_EQ(reel({95s, 105s}).value().When().start, 88s);
  EXPECT_FALSE(reel({20s, 30s}));
  EXPECT_FALSE(reel({200s, 210s}));
}

}  // namespace
}  // namespace eyelid
