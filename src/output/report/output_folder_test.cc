#include "output/report/output_folder.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "base/temp_folder.h"

namespace eyelid::output {
namespace {

namespace fs = std::filesystem;

constexpr auto kNoFiles = [](storage::FileParts /*parts*/, const storage::FileVisitor& /*visit*/) {
};

class Output : public testing::Test {
 protected:
  // Returns the name of the one clip that it writes.
  std::string Scan(std::string_view identity, bool may_move = false) {
    OutputFolder folder(out_, may_move, identity);
    const fs::path clip = folder.path() / folder.Reserve("clips/a", "mp4");
    WriteFile(clip, identity);
    folder.Publish({}, kNoFiles);
    return clip.lexically_relative(scratch_.path());
  }
  void ExpectRefusal(std::string_view identity, const char* reason) {
    EXPECT_THAT([&] { Scan(identity); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(reason)));
  }

  TempFolder scratch_;
  fs::path out_ = scratch_ / "out";
};

TEST_F(Output, ARepeatOfAScanReplacesOnlyItsOwnFiles) {
  fs::create_directories(out_ / "clips");
  WriteFile(out_ / "clips/a.mp4", "mine");
  EXPECT_EQ(Scan("one"), "out/clips/a-2.mp4");
  EXPECT_EQ(Scan("one"), "out/clips/a-2.mp4");
  EXPECT_EQ(ReadFile(out_ / "clips/a.mp4"), "mine");
}

TEST_F(Output, ADifferentScanIsRefusedOrGetsANumberedFolder) {
  Scan("one");
  ExpectRefusal("two", "different scan");
  EXPECT_EQ(Scan("two", true), "out-2/clips/a.mp4");
  EXPECT_EQ(ReadFile(out_ / "clips/a.mp4"), "one");
}

TEST_F(Output, AScanThatWroteNothingDoesNotBlockAnother) {
  EXPECT_EQ(OutputFolder(out_, false, "one").path(), out_);
  EXPECT_EQ(Scan("two"), "out/clips/a.mp4");
}

TEST_F(Output, AFileWithOneOfOurNamesIsLeftAlone) {
  fs::create_directories(out_);
  WriteFile(out_ / "events.csv", "mine");
  ExpectRefusal("one", "events.csv that Eyelid did not write");
  EXPECT_EQ(ReadFile(out_ / "events.csv"), "mine");
}

TEST_F(Output, AResultThatWasEditedIsLeftAlone) {
  Scan("one");
  fs::last_write_time(out_ / "events.csv", fs::last_write_time(out_ / "events.csv") + 60s);
  ExpectRefusal("one", "events.csv that has changed");
}

TEST_F(Output, AScanThatAnalysedNothingCanBeReplaced) {
  storage::ScanResults finished;
  finished.state = storage::ScanState::kFinished;
  OutputFolder(out_, false, "mistyped").Publish(finished, kNoFiles);
  EXPECT_EQ(Scan("one"), "out/clips/a.mp4");
}

TEST_F(Output, TwoScansCannotShareAFolder) {
  const OutputFolder first(out_, false, "one");
  ExpectRefusal("one", "in use");
}

TEST_F(Output, TheManifestCannotReachOutside) {
  Scan("one");
  const fs::path outside = scratch_ / "precious";
  WriteFile(outside, "mine");
  WriteFile(out_ / ".eyelid-scan",
            ReadFile(out_ / ".eyelid-scan") + "clips/../../precious\n" + outside.string() + "\n");
  Scan("one");
  EXPECT_TRUE(fs::exists(outside));
}

}  // namespace
}  // namespace eyelid::output
