#include "scan/inputs.h"

#include <gmock/gmock.h>

#include "core/files.h"
#include "core/scratch_folder.h"
#include "scan/part.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

TEST(Inputs, AreGroupedByCameraWithoutClutterRepeatsOrOldResults) {
  const ScratchFolder folder;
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

TEST(Part, IsGivenByOffsetOrByTheClock) {
  EXPECT_EQ(Part("1:00", "90").Within(std::nullopt), (Span{.start = 60s, .end = 90s}));
  const Part evening("2024-05-01 18:30", "2024-05-02");
  EXPECT_EQ(evening.Within(FindWallClock("2024-05-01 18:29:50")),
            (Span{.start = 10s, .end = 19'810s}));
  EXPECT_FALSE(evening.Within(FindWallClock("2024-05-02 00:00:01")));
  EXPECT_THROW(static_cast<void>(evening.Within(std::nullopt)), std::runtime_error);
  EXPECT_THROW(Part("90", "60"), std::invalid_argument);
  EXPECT_THROW(Part("01/02/2024", ""), std::invalid_argument);
}

}  // namespace
}  // namespace eyelid
