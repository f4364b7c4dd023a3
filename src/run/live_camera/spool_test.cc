#include "run/live_camera/spool.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "base/temp_folder.h"
#include "run/live_camera/segment_recorder.h"

namespace eyelid::run {
namespace {

using testing::ElementsAre;

constexpr uintmax_t kCapacityBytes = 1 << 20;

void Fill(Spool& spool, int64_t boot, int count) {
  for (int i = 0; i < count; ++i)
    spool.Add({.boot = boot, .sequence = i, .jpeg = std::string(10'000, 'j'), .views = {{}}});
  spool.Spill(Time::max(), [](const PackedRequest&) {});
}

std::vector<int64_t> Send(Spool& spool) {
  std::vector<int64_t> sequences;
  while (const std::optional<PackedRequest> request = spool.Next())
    sequences.push_back(request->sequence);
  return sequences;
}

TEST(Spool, KeepsWhatIsUnansweredOverARestartWhateverTheClockDid) {
  const TempFolder folder;
  {
    Spool spool(folder.path(), kCapacityBytes);
    Fill(spool, 9, 3);
    spool.Acknowledge(9, 0);
  }
  Spool spool(folder.path(), kCapacityBytes);
  Fill(spool, 2, 1);
  EXPECT_THAT(Send(spool), ElementsAre(1, 2));
  spool.Rewind();
  EXPECT_THAT(Send(spool), ElementsAre(1, 2));
  spool.Acknowledge(9, 2);
  EXPECT_THAT(Send(spool), ElementsAre(0));
}

TEST(Spool, DropsTheOldestWhenFullAndLeavesOtherFilesAlone) {
  const TempFolder folder;
  WriteFile(folder / "notes.question", "mine");
  Spool spool(folder.path(), 25'000);
  Fill(spool, 1, 5);
  EXPECT_THAT(Send(spool), ElementsAre(3, 4));
  EXPECT_EQ(spool.dropped(), 3);
  EXPECT_EQ(ReadFile(folder / "notes.question"), "mine");
}

TEST(Spool, ADamagedFileCostsOnlyItself) {
  const TempFolder folder;
  Spool spool(folder.path(), kCapacityBytes);
  Fill(spool, 1, 3);
  WriteFile(folder / "1-1-1.question", "torn");
  EXPECT_THAT(Send(spool), ElementsAre(0, 2));
  EXPECT_EQ(spool.dropped(), 1);
}

TEST(SegmentRecorder, KeepsOnlyTheFootageAroundAVisitFromAKeyframeOn) {
  const TempFolder folder;
  {
    SegmentRecorder recorder(folder.path(), kCapacityBytes);
    for (Time time = 0s; time < 300s; time += 1s) {
      recorder.Add({}, {.decode_time = time, .presentation_time = time, .key = time % 8s == 0s});
      if (time == 101s) recorder.Keep(100s);
      recorder.Save();
    }
  }
  SegmentRecorder recorder(folder.path(), kCapacityBytes);
  const auto segment = [&](TimeSpan span) {
    return recorder.Find({.span = span, .first = true}).value().segment;
  };
  EXPECT_EQ(segment({95s, 105s}).value().Span().start, 88s);
  EXPECT_FALSE(segment({20s, 30s}));
  EXPECT_FALSE(segment({200s, 210s}));
}

}  // namespace
}  // namespace eyelid::run
