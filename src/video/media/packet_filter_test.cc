#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/random.h"
#include "base/temp_folder.h"
#include "video/bitstream/h264_slice.h"
#include "video/bitstream/static_group_detector.h"
#include "video/media/encoder.h"
#include "video/media/frame_sampler.h"
#include "video/media/frame_source.h"
#include "video/media/packet_reader.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace eyelid::video {
namespace {

constexpr int kRate = 30;
constexpr int kWidth = 176;
constexpr int kHeight = 104;

using Painter = std::function<void(int frame, Image&)>;

void AddSquare(Image& image, int left, int top, int side, int added) {
  for (int y = top; y < std::min(top + side, kHeight); ++y) {
    for (uint8_t* level = image.At(left, y); level < image.At(std::min(left + side, kWidth - 1), y);
         ++level)
      *level = std::clamp(*level + added, 0, 255);
  }
}

void PaintNothing(int /*frame*/, Image& /*image*/) {}

// Paints squares of many sizes, speeds and colours, so that the encoder uses every macroblock type.
void PaintMovingSquares(int frame, Image& image) {
  Random random(1);
  for (int square = 0; square < 40; ++square) {
    const int left = (random.Integer(0, kWidth) + frame * random.Integer(0, 5)) % (kWidth - 1);
    const int top = (random.Integer(0, kHeight) + frame * random.Integer(0, 3)) % kHeight;
    AddSquare(image, left, top, random.Integer(3, 24), random.Integer(-90, 90));
  }
  Random noise(frame);
  for (int dot = 0; dot < 60; ++dot)
    image.pixels[noise.Next() % image.pixels.size()] = noise.Integer(0, 255);
}

// Writes a video of a noisy gradient, with whatever `paint` adds.
void WriteTestVideo(const std::filesystem::path& path, const std::string& codec,
                    const std::string& settings, int frames, const Painter& paint,
                    const Encoder::Sink& corrupt) {
  Encoder encoder(("lib" + codec).c_str(), [&](AVCodecContext& context) {
    context.width = kWidth;
    context.height = kHeight;
    context.framerate = {kRate, 1};
    context.thread_count = 1;
    context.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    av_opt_set(context.priv_data, (codec + "-params").c_str(),
               ("keyint=30:scenecut=0:" + settings).c_str(), 0);
  });
  const Owned<AVCodecParameters> parameters(avcodec_parameters_alloc());
  avcodec_parameters_from_context(parameters.get(), &encoder.context());
  Mp4File file(path, *parameters);
  const Encoder::Sink sink = [&](AVPacket& packet) {
    packet.duration = FromSeconds(1.0 / kRate).count();
    if (corrupt) corrupt(packet);
    file.Write(packet);
  };
  Random grain(0);
  for (int frame = 0; frame < frames; ++frame) {
    Image image(kWidth, kHeight);
    for (size_t i = 0; i < image.pixels.size(); ++i)
      image.pixels[i] = 80 + i * 80 / image.pixels.size() + grain.Integer(0, 4);
    paint(frame, image);
    encoder.Encode(*MakeFrame(image).pixels, FromSeconds(static_cast<double>(frame) / kRate), sink);
  }
  encoder.Flush(sink);
  file.Finish();
}

struct TestVideo {
  TestVideo(const std::string& codec, const std::string& settings, int frames, const Painter& paint,
            const Encoder::Sink& corrupt = {}) {
    WriteTestVideo(path, codec, settings, frames, paint, corrupt);
  }

  [[nodiscard]] std::vector<std::vector<uint8_t>> Packets() const {
    PacketReader reader(path);
    const AVCodecParameters& video = *reader.stream().codecpar;
    std::vector<std::vector<uint8_t>> packets = {
        {video.extradata, video.extradata + video.extradata_size}};
    while (const Packet* packet = reader.Next())
      packets.emplace_back(packet->data->data, packet->data->data + packet->data->size);
    return packets;  // The first entry is the extradata.
  }

  // Checks that the analysed frames match those from decoding everything. Returns a character for
  // each frame: 's' if it was skimmed, and '.' if not.
  [[nodiscard]] std::string Analyse(double fps, Time start = {}) const {
    VideoReader whole(path);
    VideoReader filtered(path);
    FrameSource source(filtered, fps, {start, Time::max()}, true);
    std::string skimmed;
    for (FrameSampler sampler(fps, start); const std::optional<Frame> wanted = whole.Next();) {
      if (wanted->time < start || !sampler.Accept(wanted->time)) continue;
      Frame frame = source.Next().value();
      skimmed += frame.skimmed ? 's' : '.';
      EXPECT_EQ(std::pair(frame.time, frame.number), std::pair(wanted->time, wanted->number));
      frame.time += 3600s;  // A later segment of a recording shifts times like this.
      EXPECT_TRUE(ToImage(frame.Decoded(), kWidth).pixels == ToImage(*wanted, kWidth).pixels);
    }
    EXPECT_FALSE(source.Next());
    EXPECT_THAT(filtered.Warnings(), testing::IsEmpty());
    return skimmed;
  }

  [[nodiscard]] int Decoded(double fps) const {
    VideoReader reader(path);
    reader.SkipUnsampledFrames(fps, false);
    int decoded = 0;
    while (const std::optional<Frame> frame = reader.Next()) decoded += frame->pixels ? 1 : 0;
    // Skipped frames must not count, or a file in which nothing decodes would seem readable.
    EXPECT_EQ(reader.frames_decoded(), decoded);
    return decoded;
  }

  TempFolder folder;
  std::filesystem::path path = folder / "film.mp4";
};

// A slice is rejected unless its last macroblock ends at its last byte, so a misread one throws.
TEST(Skimming, ReadsEverySliceHoweverItWasEncoded) {
  Random random(0);
  for (int trial = 0; trial < 24; ++trial) {
    const std::string settings = fmt::format(
        "partitions=all:b-adapt=0:crf={}:bframes={}:ref={}:8x8dct={}:weightp={}:slices={}:"
        "cabac-idc={}:deblock={}",
        random.Integer(14, 40), random.Integer(0, 3), random.Integer(1, 5), random.Integer(0, 1),
        random.Integer(0, 2), random.Integer(1, 3), trial % 3, random.Integer(0, 1));
    SCOPED_TRACE(settings);
    const auto packets = TestVideo("x264", settings, 12, PaintMovingSquares).Packets();
    HeaderParser headers;
    for (const Bytes unit : ExtradataUnits(packets[0])) headers.ReadParameterSet(unit);
    std::vector<float> peaks(size_t{11} * 7);
    for (const Bytes packet : std::span(packets).subspan(2)) {
      int next = 0;
      for (const Bytes unit : NalParser(Standard::kH264, packets[0]).Units(packet))
        next = ReadResidualEnergy(headers.ReadSlice(unit), peaks);
      EXPECT_EQ(next, std::ssize(peaks));
    }
    EXPECT_GT(std::ranges::max(peaks), 10);
  }
}

TEST(Skimming, ResidualEnergyMatchesTheChangeInBrightness) {
  for (const char* settings : {"8x8dct=0:qp=12", "8x8dct=1:qp=20"}) {
    const auto packets =
        TestVideo("x264", std::string(settings) + ":bframes=0:weightp=0:partitions=none", 2,
                  [](int frame, Image& image) {
                    PaintMovingSquares(0, image);
                    AddSquare(image, 64, 48, 16, 7 * frame);
                  })
            .Packets();
    HeaderParser headers;
    for (const Bytes unit : ExtradataUnits(packets[0])) headers.ReadParameterSet(unit);
    std::vector<float> peaks(size_t{11} * 7);
    ReadResidualEnergy(
        headers.ReadSlice(NalParser(Standard::kH264, packets[0]).Units(packets[2]).at(0)), peaks);
    EXPECT_NEAR(peaks[3 * 11 + 4], 7 * 219 / 255.0, 1);  // Limited-range luma spans 219 levels.
  }
}

RC_GTEST_PROP(Skimming, AGroupWithAPartMissingIsNeverStatic, ()) {
  static const auto kPackets =
      TestVideo("x264", "crf=12:bframes=0:slices=2", 8, PaintNothing).Packets();
  std::vector<Bytes> packets(kPackets.begin() + 1, kPackets.end());
  RC_ASSERT(StaticGroupDetector().IsStatic(MeasureResidualEnergy(kPackets[0], packets)));
  Bytes& cut = packets[*rc::gen::inRange<size_t>(1, packets.size())];
  cut = cut.first(*rc::gen::inRange<size_t>(0, cut.size()));
  RC_ASSERT(!MeasureResidualEnergy(kPackets[0], packets));
}

TEST(Skimming, DecodesTheGroupWithABriefSmallLowContrastSubject) {
  const Painter visit = [](int frame, Image& image) {
    if (frame >= 70 && frame < 80) AddSquare(image, 90, 40, 12, 16);
  };
  for (const char* settings : {"bframes=0", "bframes=3:b-adapt=0", "bframes=0:slices=4:crf=30"}) {
    SCOPED_TRACE(settings);
    const TestVideo clip("x264", settings, 120, visit);
    EXPECT_EQ(clip.Analyse(5), ".ssss.ssss......ssss");
    EXPECT_THAT(clip.Analyse(3.7, 1300ms), testing::MatchesRegex(R"(\.s*\.{4,}s+)"));
  }
}

TEST(Skimming, TakesOnlyTheEndOfALongGroup) {
  EXPECT_EQ(TestVideo("x264", "keyint=240", 240, PaintNothing).Analyse(1), ".......s");
}

TEST(Skimming, LeavesAloneWhatItCannotRead) {
  for (const char* settings : {"cabac=0", "interlaced=1", "cqm=jvt",
                               "open-gop=1:bframes=3:b-adapt=0", "intra-refresh=1"}) {
    SCOPED_TRACE(settings);
    EXPECT_EQ(TestVideo("x264", settings, 70, PaintNothing).Analyse(5), "............");
  }
}

TEST(Skimming, ARepeatedTimeStampLosesNoLaterFrame) {
  int packets = 0;
  int64_t last_pts = 0;
  const TestVideo clip("x264", "bframes=3:b-adapt=0", 180, PaintNothing, [&](AVPacket& packet) {
    if (++packets == 7) packet.pts = last_pts;
    last_pts = packet.pts;
  });
  VideoReader reader(clip.path);
  int frames = 0;
  for (FrameSource source(reader, 5, {.end = Time::max()}, true); auto frame = source.Next();)
    EXPECT_NEAR(Seconds(frame->time), frames++ * 0.2, 0.1);
  EXPECT_EQ(frames, 30);
}

TEST(Skimming, DamageBeforeTheSkimmedPartIsOnlyAWarning) {
  int packets = 0;
  const TestVideo clip("x264", "keyint=240:bframes=0", 240, PaintNothing, [&](AVPacket& packet) {
    if (++packets == 20) std::ranges::copy(std::array{0x98, 0x00, 0x7f}, packet.data + 5);
  });
  VideoReader reader(clip.path);
  int skimmed = 0;
  for (FrameSource source(reader, 1, {.end = Time::max()}, true); auto frame = source.Next();) {
    skimmed += frame->skimmed ? 1 : 0;
    EXPECT_TRUE(frame->Decoded().pixels);
  }
  EXPECT_EQ(skimmed, 1);
  EXPECT_THAT(reader.Warnings(), testing::ElementsAre(testing::HasSubstr("damaged")));
}

TEST(Skimming, ReadingAheadDoesNotWarnOfAMissingEnd) {
  const TestVideo clip("x264", "bframes=3", 150, PaintNothing);
  VideoReader reader(clip.path);
  for (FrameSource source(reader, 5, {.end = 3500ms}, true); source.Next();) {
  }
  EXPECT_THAT(reader.Warnings(), testing::IsEmpty());
}

TEST(FrameSkipping, SparesTheDecoderFramesThatNoAnalysedOneNeeds) {
  for (const auto& [codec, settings, max_decoded] :
       {std::tuple("x264", "bframes=0", 50),
        {"x264", "bframes=2:b-adapt=0:b-pyramid=none", 18},
        {"x265", "log-level=none:open-gop=0:bframes=0", 50},
        {"x265", "log-level=none:open-gop=0:bframes=3:b-adapt=0", 36},
        {"x265", "log-level=none:open-gop=0:bframes=3:b-adapt=0:temporal-layers=3", 36},
        {"x265", "log-level=none:open-gop=1:bframes=3:b-adapt=0", 60}}) {
    SCOPED_TRACE(settings);
    const TestVideo clip(codec, settings, 60, PaintMovingSquares);
    EXPECT_EQ(clip.Analyse(5), "..........");
    EXPECT_EQ(clip.Analyse(7, 500ms), "..........");
    EXPECT_LE(clip.Decoded(5), max_decoded);
    EXPECT_EQ(clip.Decoded(kRate), 60);
  }
}

}  // namespace
}  // namespace eyelid::video
