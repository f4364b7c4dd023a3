#include "vision/detect/recorded_teacher.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "base/temp_folder.h"

namespace eyelid::vision {
namespace {

auto FailsWith(const char* words) {
  return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words));
}

std::unique_ptr<Teacher> Replay(std::string_view json, const char* root = "/cards") {
  const TempFolder folder;
  WriteFile(folder / "results.json", json);
  return LoadRecordedTeacher(folder / "results.json",
                             {.root = root, .sources = {"a/2.jpg", "b/2.jpg"}});
}

constexpr std::string_view kMegaDetector =
    "\xef\xbb\xbf"
    R"({
  "detection_categories": {"1": "animal", "2": "person"},
  "images": [
    {"file": "a\\1.jpg", "detections": [{"category": "2", "conf": 0.9, "bbox": [0.5, 0.25, 0.75, 0.5]}]},
    {"file": "b/1.jpg", "detections": []},
    {"file": "2.jpg", "detections": []},
    {"file": "bad.jpg", "failure": "image access failure", "detections": null},
    {"file": "v.mp4", "frame_rate": 20, "frames_processed": [0, 20, 40],
     "detections": [{"category": "1", "conf": 0.8, "bbox": [0, 0, 1, 1], "frame_number": 20},
                    {"category": "1", "conf": 0.7, "bbox": [0, 0, 1, 1], "frame_number": 40}]}]})";

TEST(RecordedTeacher, ReplaysMegaDetectorResults) {
  const auto teacher = Replay(kMegaDetector);
  EXPECT_EQ(teacher->labels().at(0).kind, Kind::kAnimal);
  EXPECT_FLOAT_EQ(teacher->labels().at(0).confidence, 0.2F);
  const Detection person = teacher->Detect({.source = "a/1.jpg"}).at(0);
  EXPECT_EQ(person.label, 1);
  EXPECT_EQ(person.box, (Box{0.5F, 0.25F, 0.5F, 0.5F}));
  EXPECT_TRUE(teacher->Detect({.source = "b/1.jpg"}).empty());
}

TEST(RecordedTeacher, UsesTheNearestRecordedFrameWithinHalfAnInterval) {
  const auto teacher = Replay(kMegaDetector);
  EXPECT_EQ(teacher->Detect({.source = "v.mp4", .frame_number = 2}).size(), 0);
  EXPECT_EQ(teacher->Detect({.source = "v.mp4", .frame_number = 18}).size(), 1);
  EXPECT_EQ(teacher->Detect({.source = "v.mp4", .frame_number = 22}).size(), 1);
  EXPECT_THAT([&] { teacher->Detect({.source = "v.mp4", .frame_number = 17}); },
              FailsWith("no answer near frame 17"));
}

TEST(RecordedTeacher, DropsRemovedBoxesAndUnlistedCategories) {
  const auto teacher = Replay(R"({"detection_categories": {"1": "animal"}, "images": [
    {"file": "1.jpg", "detections": [{"category": "1", "conf": -0.9, "bbox": [0, 0, 1, 1]},
                                     {"category": "0", "conf": 0.8},
                                     {"category": "1", "conf": 0.5, "bbox": [0, 0, 1, 1]}]}]})");
  EXPECT_THAT(teacher->Detect({.source = "1.jpg"}),
              testing::ElementsAre(testing::Field(&Detection::score, 0.5F)));
}

TEST(RecordedTeacher, ThrowsRatherThanReportingAnUnknownFileAsEmpty) {
  const auto teacher = Replay(kMegaDetector);
  EXPECT_THAT([&] { teacher->Detect({.source = "bad.jpg"}); }, FailsWith("image access failure"));
  EXPECT_THAT([&] { teacher->Detect({.source = "c/1.jpg"}); }, FailsWith("no entry"));
  EXPECT_THAT([&] { teacher->Detect({.source = "1.jpg"}); }, FailsWith("has both"));
  teacher->Detect({.source = "a/2.jpg"});
  EXPECT_THAT([&] { teacher->Detect({.source = "b/2.jpg"}); }, FailsWith("already taken"));
}

TEST(RecordedTeacher, FindsAFileWhenOneOfItsFoldersIsScanned) {
  EXPECT_EQ(Replay(kMegaDetector, "/cards/a")->Detect({.source = "1.jpg"}).size(), 1);
  EXPECT_EQ(Replay(kMegaDetector, "/cards/b")->Detect({.source = "1.jpg"}).size(), 0);
}

TEST(RecordedTeacher, ReplaysCoco) {
  const auto teacher = Replay(R"({
    "categories": [{"id": 7, "name": "deer", "supercategory": "animal"}],
    "images": [{"id": "x", "file_name": "1.jpg", "width": 200, "height": 100}],
    "annotations": [{"image_id": "x", "category_id": 7, "bbox": [50, 50, 100, 25]}]})");
  EXPECT_EQ(teacher->labels().at(0).kind, Kind::kAnimal);
  const Detection deer = teacher->Detect({.source = "1.jpg"}).at(0);
  EXPECT_EQ(deer.score, 1);
  EXPECT_EQ(deer.box, (Box{0.25F, 0.5F, 0.5F, 0.25F}));
}

TEST(RecordedTeacher, SaysWhereAFileIsWrong) {
  EXPECT_THAT([] { Replay("{\n\"images\": [,]}"); }, FailsWith("line 2"));
  EXPECT_THAT([] { Replay("[]"); }, FailsWith("neither MegaDetector"));
  EXPECT_THAT([] { Replay(std::string(100'000, '[') + std::string(100'000, ']')); },
              FailsWith("nests over"));
  EXPECT_THAT(
      [] {
        Replay(R"({"detection_categories": {"1": "animal"}, "images": [{"file": "1.jpg",
                  "detections": [{"category": "1", "conf": 1, "bbox": [40, 30, 20, 10]}]}]})");
      },
      FailsWith("line 1, in images[0]: in detections[0]: \"bbox\" is 40"));
  std::string mistyped(kMegaDetector);
  mistyped.replace(mistyped.find("frame_number"), 12, "frame");
  EXPECT_THAT([&] { Replay(mistyped); },
              FailsWith("line 8, in images[4]: in detections[0]: \"frame_number\" is missing"));
}

}  // namespace
}  // namespace eyelid::vision
