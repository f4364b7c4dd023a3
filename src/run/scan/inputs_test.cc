#include "run/scan/inputs.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "base/temp_folder.h"
#include "run/scan/time_window.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

TEST(Inputs, AreGroupedByCameraWithoutClutterRepeatsOrOldResults) {
  const TempFolder folder;
  for (const char* name : {"nvr/ch2_clip1.mp4", "nvr/CH1_clip10.mp4", "nvr/CH1_clip2.mp4",
                           "card/march1.JPG", "card/._march1.JPG", "card/Thumbs.db",
                           "card/notes.txt", "out/.eyelid-scan", "out/clips/a.mp4"}) {
    fs::create_directories((folder / name).parent_path());
    WriteFile(folder / name, "x");
  }
  WriteFile(folder / "card/.eyelid-scan", "eyelid 1\n");
  WriteFile(folder / "out/.eyelid-scan", "eyelid 1\nclips/a.mp4\n");
  fs::create_directory_symlink(folder.path(), folder / "card/loop");
  const Inputs inputs =
      FindInputs({folder.path(), folder / "card/march1.JPG", folder / "missing.mp4"});

  std::vector<std::string> found;
  for (const Input& input : inputs.files) {
    if (input.failure.empty()) found.push_back(input.camera + ": " + input.name);
  }
  EXPECT_THAT(found,
              testing::ElementsAre("card: card/march1.JPG", "nvr ch1: nvr/CH1_clip2.mp4",
                                   "nvr ch1: nvr/CH1_clip10.mp4", "nvr ch2: nvr/ch2_clip1.mp4"));
  EXPECT_EQ(inputs.files.size(), found.size() + 1);
  EXPECT_EQ(inputs.ignored, 1);
}

video::MediaInfo StartingAt(std::string_view clock, bool may_be_local = false) {
  return {.start = FindWallClock(clock), .start_may_be_local = may_be_local};
}

TEST(TimeWindow, IsGivenByOffsetOrByTheClock) {
  EXPECT_EQ(TimeWindow("1:00", "90").Within({}), (TimeSpan{.start = 60s, .end = 90s}));
  const TimeWindow evening("2024-05-01 18:30", "2024-05-02");
  EXPECT_EQ(evening.Within(StartingAt("2024-05-01 18:29:50")),
            (TimeSpan{.start = 10s, .end = 19'810s}));
  EXPECT_FALSE(evening.Within(StartingAt("2024-05-02 00:00:01")));
  EXPECT_THROW(static_cast<void>(evening.Within({})), std::runtime_error);
  EXPECT_THROW(TimeWindow("90", "60"), std::invalid_argument);
  for (const char* unread : {"01/02/2024", "2024-05-01 06:30 pm", "2024-05-01 18:30 EST"})
    EXPECT_THROW(TimeWindow(unread, ""), std::invalid_argument) << unread;
}

TEST(TimeWindow, HeedsAnOffsetFromUtcHoweverItIsWritten) {
  for (const char* from :
       {"2024-05-01T18:30:00-05:00", "2024-05-01 18:30-0500", "2024-05-01 18:30-05",
        "2024-05-02 05:00 +05:30", "2024-05-01 23:30Z", "2024-05-01 23:30 UTC",
        "2024-05-01t23:30:00.000z", "20240502_013000 GMT+2"}) {
    EXPECT_EQ(TimeWindow(from, "").Within(StartingAt("2024-05-01T23:29:00Z")).value().start, 60s)
        << from;
  }
}

TEST(TimeWindow, IncludesAFileWhoseTimeZoneIsUncertainUnderEitherReading) {
  const TimeWindow night("2020-07-14 21:00-05:00", "2020-07-14 22:00-05:00");
  for (const char* clock : {"2020-07-14T21:31:00Z", "2020-07-15T02:31:00Z"})
    EXPECT_EQ(night.Within(StartingAt(clock, true)).value().start, 0s) << clock;
  EXPECT_EQ(night.Within(StartingAt("2020-07-14 21:31:00")).value().start, 0s);
  EXPECT_GT(night.Within(StartingAt("2020-07-14T21:31:00Z")).value().start, 14'400s);
  EXPECT_FALSE(night.Within(StartingAt("2020-07-16T21:31:00Z", true)));
}

}  // namespace
}  // namespace eyelid::run
