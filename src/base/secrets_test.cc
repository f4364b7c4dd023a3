#include "base/secrets.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/files.h"
#include "base/json.h"
#include "base/temp_folder.h"
#include "base/text.h"

namespace eyelid::inline base {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Secrets, AUrlKeepsOnlyItsSchemeHostAndPort) {
  RegisterSecrets("--camera=rtsp://admin:hunter2@10.0.0.2:554/stream?a=b");
  EXPECT_EQ(MaskSecrets("no \"rtsp://admin:hunter2@10.0.0.2:554/stream?a=b\" here"),
            "no \"rtsp://***@10.0.0.2:554/***\" here");
  EXPECT_THROW(RequireNoSecret("rtsp://admin:hunter2@10.0.0.2:554", "it"), std::invalid_argument);
}

TEST(Secrets, NoPasswordShowsHoweverItIsGivenOrQuoted) {
  for (const char* between : {"", "@", " ", "\"", "'", "\\", "/", "//", "#%", "?", ":", "=", "ü"}) {
    const std::string password = fmt::format("Qq1{}Zz2", between);
    for (const char* form : {"rtsp://admin:{}@cam:554/live", "ffmpeg:rtsp://admin:{}@cam/a#video=b",
                             "rtsp:/admin:{}@cam", "rtsp//admin:{}@cam/a", "admin:{}@cam/live",
                             "http://cam/video?user=a&pwd={}", "rtsp://cam/user=a&password={}&b=1",
                             "cam/video?key={}", "rtsps://cam:7441/{}", "inference:u:{}@gpu/v2"}) {
      const std::string given = fmt::format(fmt::runtime(form), password);
      RegisterSecrets(given);
      const std::string as_path = ("/home" / std::filesystem::path(given)).lexically_normal();
      for (const std::string& shown :
           {MaskSecrets(given), MaskSecrets(as_path), MaskSecrets(LowerCase(given)),
            MaskSecrets(fmt::format("{:?}", given)),
            Json::parse(DumpJson(given)).get<std::string>()}) {
        EXPECT_THAT(LowerCase(shown), Not(HasSubstr("qq1"))) << given;
        // In a path with no query, the text after an @ cannot be told from a host.
        if (given != "rtsps://cam:7441/Qq1@Zz2") {
          EXPECT_THAT(LowerCase(shown), Not(HasSubstr("zz2"))) << given;
        }
      }
    }
  }
}

TEST(Secrets, OrdinaryWordsAndFilesAreLeftAlone) {
  const TempFolder folder;
  WriteFile(folder / "12:30@gate.mp4", "");
  const std::string video_path = relative(folder / "12:30@gate.mp4");
  RegisterSecrets("rtsp://admin:password@porch/snapshot");
  for (const std::string& given :
       {video_path, std::string("runs/lr=0.1"), std::string("/mnt/smb:user=a@b/out"),
        std::string("AA:BB:CC"), std::string("--find=person"), std::string("mqtt://broker:1883"),
        std::string("inference:http://gpu:8000/v2/models/a")}) {
    RegisterSecrets(given);
    EXPECT_EQ(MaskSecrets(given), given);
  }
  const std::string line = "rtsp://porch refuses the password of admin: cameras/porch/snapshot";
  EXPECT_EQ(MaskSecrets(line), line);
}

}  // namespace
}  // namespace eyelid::inline base
