#include "base/sync.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <functional>

#include "base/files.h"
#include "base/temp_folder.h"

namespace {

// Receives the path that is about to be synced, and returns the error to fail with, or zero.
std::function<int(const std::filesystem::path&)> on_sync;

}  // namespace

// A test cannot cut the power, so this replaces the C library's fsync to see what reaches the disk.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): that name is reserved.
extern "C" int fsync(int descriptor) {
  const std::string link = fmt::format("/proc/self/fd/{}", descriptor);
  errno = on_sync ? on_sync(std::filesystem::read_symlink(link)) : 0;
  return errno != 0 ? -1 : static_cast<int>(syscall(SYS_fsync, descriptor));
}

namespace eyelid::inline base {
namespace {

class Files : public testing::Test {
 protected:
  Files() { WriteFile(path_, "old"); }
  ~Files() override { on_sync = nullptr; }

  TempFolder folder_;
  std::filesystem::path path_ = folder_ / "clip.mp4";
};

TEST_F(Files, TheContentIsOnDiskBeforeTheNameAndTheNameBeforeItReturns) {
  std::vector<std::string> steps;
  on_sync = [&](const std::filesystem::path& synced) {
    const std::string what = equivalent(synced, folder_.path()) ? "the folder" : ReadFile(synced);
    steps.push_back(fmt::format("{}, while it reads {}", what, ReadFile(path_)));
    return 0;
  };
  WriteFile(path_, "new");
  EXPECT_THAT(steps,
              testing::ElementsAre("new, while it reads old", "the folder, while it reads new"));
}

TEST_F(Files, ABatchSyncsEachFileAndItsFolderOnce) {
  std::string steps;
  on_sync = [&](const std::filesystem::path& synced) {
    steps += is_directory(synced) ? "/" : ReadFile(synced);
    return 0;
  };
  {
    FolderSyncBatch batch;
    for (const char* name : {"a", "b", "c"}) WriteFile(folder_ / name, name);
    batch.Sync();
    for (const char* name : {"d", "e"}) WriteFile(folder_ / name, name);
  }
  WriteFile(folder_ / "f", "f");
  EXPECT_EQ(steps, "abc/de/f/");
}

TEST_F(Files, AFailedSyncLeavesTheOldFile) {
  on_sync = [](const std::filesystem::path& /*synced*/) { return ENOSPC; };
  EXPECT_THROW(WriteFile(path_, "new"), std::system_error);
  EXPECT_EQ(ReadFile(path_), "old");
}

TEST_F(Files, AFileSystemThatCannotSyncIsStillWritten) {
  on_sync = [](const std::filesystem::path& /*synced*/) { return EINVAL; };
  WriteFile(path_, "new");
  EXPECT_EQ(ReadFile(path_), "new");
}

}  // namespace
}  // namespace eyelid::inline base
