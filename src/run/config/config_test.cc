#include "run/config/config.h"

#include <gmock/gmock.h>

namespace eyelid::run {
namespace {

ScanOptions Parsed(std::string_view text) {
  ScanOptions options;
  LiveOptions live;
  ParseConfig(text, "/site/eyelid.toml", options, live);
  return options;
}

TEST(Config, TakesTheOptionsByTheirNamesAndPathsFromItsOwnFolder) {
  const ScanOptions options = Parsed(
      "\xef\xbb\xbf"
      "find = 'person,dog'\r\nrecall = 0.9\r\nfps = 2\r\ngate = 'motion'\r\ndata_dir = "
      "'kept'\r\nno-clips = true\r\nno-skim = true\r\n"
      "from = 2024-05-01 18:30:00\r\nto = 90\r\n"
      "[cameras.\"back door\"]\r\nsource = ['a', '/b']\r\n"
      "zones.step = {polygon = [[0, 0], [1, 0.5], [0, 1]], labels = ['cat'], ignore = true}\r\n");
  EXPECT_THAT(options.find, testing::ElementsAre("person", "dog"));
  EXPECT_EQ(options.recall, 0.9);
  EXPECT_EQ(options.camera.fps, 2);
  EXPECT_EQ(options.camera.gate, pipeline::GateMode::kMotion);
  EXPECT_EQ(options.data_dir, "/site/kept");
  EXPECT_FALSE(options.clips || options.skim);
  EXPECT_EQ(options.from, "2024-05-01T18:30:00");
  EXPECT_EQ(options.to, "90");
  const vision::Zone& zone = options.cameras.at("back door").zones.at(0);
  EXPECT_TRUE(zone.name == "step" && zone.ignore && zone.labels[0] == "cat" &&
              zone.polygon[1].y == 0.5F);
  EXPECT_EQ(options.NameOfCamera("/site/a/monday/1.mp4"), "back door");
  EXPECT_EQ(options.NameOfCamera("/site/ab/1.mp4"), "");
}

TEST(Config, NamesTheLineAndWhatToFix) {
  const std::string zone = "[cameras.a.zones.b]\n";
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"\nrecal = 0.9",
            R"(line 2: "recal" is not a setting of the config, which takes: camera,)"},
           {"recall = 98", "line 1: \"recall\" must be a number above 0"},
           {"fps = true", "must be a number"},
           {"seed = -1", "a whole number"},
           {"find = person", "line 1: it is not TOML"},
           {"[;", "line 1: it is not TOML"},
           {"[cameras.Süd]", "line 1: it is not TOML"},
           {"[[cameras]]", "as in [cameras.porch], must be a table"},
           {"[cameras.a]\nrecall = 0.9", R"(not a setting of the camera "a")"},
           {zone, "has no polygon"},
           {zone + "polygon = [[0, 0],\n[640, 0], [640, 360]]",
            "line 3: \"polygon\" must be a list of 3"},
           {zone + "polygon = [[0, 0], [0.5, 0.5], [1, 1]]", "has no area"},
           {zone + "ignore = 'yes'", "true or false"}}) {
    const std::string& config = text;
    EXPECT_THAT([&] { Parsed(config); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words)));
  }
}

}  // namespace
}  // namespace eyelid::run
