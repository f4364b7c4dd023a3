#include "video/media/video_reader.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "base/temp_folder.h"
#include "video/media/clip_cutter.h"
#include "video/media/ffmpeg.h"
#include "video/media/frame_source.h"
#include "video/media/jpeg.h"
#include "video/media/video_writer.h"

namespace eyelid::video {
namespace {

using testing::HasSubstr;

// Each frame's grey level tells the time at which it was written.
int LevelAt(Time time) { return static_cast<int>(20 + time / 250ms); }
int LevelOf(const Frame& frame) { return *ToImage(frame, 8).At(2, 2); }

class Media : public testing::Test {
 protected:
  std::filesystem::path WriteGreyVideo(double rate, Time length) {
    VideoWriter writer(folder_ / "film.mp4", {.width = 64, .height = 48}, rate);
    for (int frame = 0; FromSeconds(frame / rate) < length; ++frame) {
      const Time time = FromSeconds(frame / rate);
      writer.Write(Image(64, 48, LevelAt(time)), time);
    }
    writer.Finish();
    return folder_ / "film.mp4";
  }

  TempFolder folder_;
};

TEST_F(Media, AnalysesTheFirstFrameAtOrAfterEachTick) {
  VideoReader reader(WriteGreyVideo(12.5, 1300ms));
  std::vector<int64_t> numbers;
  FrameSource source(reader, 5, {.end = Time::max()});
  while (const auto frame = source.Next()) numbers.push_back(frame->number);
  EXPECT_THAT(numbers, testing::ElementsAre(0, 3, 5, 8, 10, 13, 15));
  EXPECT_EQ(source.frames_decoded(), 17);
}

TEST_F(Media, KeepsTimesAndNumbersInAPartOfAVideo) {
  VideoReader reader(WriteGreyVideo(30, 20s));
  FrameSource source(reader, 5, {.start = 15s, .end = 15'300ms});
  EXPECT_EQ(source.Next().value().number, 450);
  EXPECT_EQ(source.Next().value().time, 15'200ms);
  EXPECT_FALSE(source.Next());
}

TEST_F(Media, ASourceCanBeDroppedWhileItIsStillDecoding) {
  VideoReader reader(WriteGreyVideo(30, 20s));
  {
    FrameSource source(reader, 30, {.end = Time::max()});
    EXPECT_TRUE(source.Next());
  }
  EXPECT_TRUE(reader.Next());
}

TEST_F(Media, MovesForwardsAndBackwardsToTheExactFrame) {
  VideoReader reader(WriteGreyVideo(10, 50s));
  for (const Time time : {30'100ms, 27'000ms, 49'900ms, 1500ms, 0ms, 41'900ms}) {
    reader.MoveTo(time);
    const Frame frame = reader.Next().value();
    EXPECT_EQ(frame.time, time);
    EXPECT_EQ(frame.number, time / 100ms);
    EXPECT_NEAR(LevelOf(frame), LevelAt(time), 3);
  }
}

TEST_F(Media, ClipsHoldThePartAskedForFromTheTimeThatTheyGive) {
  ClipCutter cutter(WriteGreyVideo(10, 50s));
  for (const TimeSpan part :
       {TimeSpan{.start = 21s, .end = 26s}, TimeSpan{.start = 24s, .end = 28s},
        TimeSpan{.start = 0s, .end = 3s}}) {
    const Time start = cutter.Cut(part, folder_ / "clip.mp4");
    EXPECT_THAT(part.start - start, testing::AllOf(testing::Ge(0s), testing::Le(3s)));
    VideoReader clip(folder_ / "clip.mp4");
    Time end{};
    while (const auto frame = clip.Next()) {
      end = start + frame->time;
      EXPECT_NEAR(LevelOf(*frame), LevelAt(end), 3);
    }
    EXPECT_THAT(end - part.end, testing::AllOf(testing::Ge(0s), testing::Le(1s)));
    EXPECT_THAT(clip.Warnings(), testing::IsEmpty());
  }
}

TEST_F(Media, FramesAreEncodedWhateverTheirColourTags) {
  Frame frame = VideoReader(WriteGreyVideo(10, 1s)).Next().value();
  Owned<AVFrame> tagged(av_frame_clone(frame.pixels.get()));
  tagged->color_primaries = AVCOL_PRI_RESERVED;
  tagged->color_trc = AVCOL_TRC_RESERVED;
  tagged->colorspace = AVCOL_SPC_RESERVED;
  frame.pixels = std::move(tagged);
  VideoWriter writer(folder_ / "clip.mp4", frame, 32, 10);
  writer.Write(frame, {});
  writer.Finish();
  const Frame written = VideoReader(folder_ / "clip.mp4").Next().value();
  EXPECT_EQ(written.DisplaySize(), (Size{32, 24}));
  EXPECT_NEAR(LevelOf(written), LevelAt({}), 3);
}

TEST_F(Media, APictureIsKnownByItsContent) {
  WriteFile(folder_ / "100%d.mp4", EncodeJpeg(Image(33, 17, 200)));
  VideoReader reader(folder_ / "100%d.mp4");
  EXPECT_TRUE(reader.info().is_picture);
  const Frame frame = reader.Next().value();
  EXPECT_EQ(frame.DisplaySize(), (Size{.width = 33, .height = 17}));
  EXPECT_NEAR(LevelOf(frame), 200, 2);
  EXPECT_THAT(reader.Warnings(), testing::IsEmpty());
}

TEST_F(Media, SaysWhyAFileCannotBeOpened) {
  const std::string bytes = ReadFile(WriteGreyVideo(10, 5s));
  for (const auto& [content, cause] :
       {std::pair(std::string(), "empty"), std::pair(bytes.substr(0, bytes.size() / 3), "index")}) {
    WriteFile(folder_ / "bad.mp4", content);
    EXPECT_THAT([&] { const VideoReader reader(folder_ / "bad.mp4"); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  }
}

TEST(Scaler, TurnsAndMirrorsFramesUpright) {
  Image image(32, 16);
  // The white square is at the top left.
  for (int y = 0; y < 8; ++y) std::fill(image.At(0, y), image.At(8, y), 255);
  Frame frame = MakeFrame(image);
  frame.quarter_turns = 1;
  EXPECT_EQ(*ToImage(frame, 100).At(14, 2), 255);
  frame.mirrored = true;
  EXPECT_EQ(*ToImage(frame, 100).At(2, 2), 255);
  EXPECT_EQ(ToImage(frame, 100).height, 32);
}

}  // namespace
}  // namespace eyelid::video
