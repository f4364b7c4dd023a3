#include "run/protocol/codec.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "run/protocol/packing.h"

namespace eyelid::run {
namespace {

pipeline::DetectRequest NoisyRequest(uint32_t seed) {
  std::mt19937 random(seed);
  vision::View view{.time = 7s};
  for (auto* levels : {&view.thumbnail.pixels, &view.background.pixels, &view.temporal_noise}) {
    for (uint8_t& level : *levels) level = random();
  }
  view.fired.set(random() % vision::kCellCount);
  return {.id = {.boot = 3, .sequence = 4},
          .send_decision = {.reason = pipeline::SendReason::kAudit, .probability = 0.25},
          .picture = std::make_shared<const Image>(64, 48),
          .view = std::make_shared<const vision::View>(view),
          .trajectories = {{{6s, {0, 0, 0.5F, 0.5F}}, {7s, {0.25F, 0, 0.5F, 0.5F}}}}};
}

std::vector<int> Differences(const vision::View& view) {
  std::vector<int> differences(view.thumbnail.pixels.size());
  std::ranges::transform(view.thumbnail.pixels, view.background.pixels, differences.begin(),
                         std::minus());
  return differences;
}

TEST(Packing, TheGateInputArrivesLosslessly) {
  for (uint32_t seed = 0; seed < 5; ++seed) {
    const pipeline::DetectRequest sent = NoisyRequest(seed);
    const pipeline::DetectRequest got =
        Unpack(std::get<PackedRequest>(DecodeUplink(Encode(Pack(sent)))));
    EXPECT_EQ(got.id, sent.id);
    EXPECT_EQ(got.send_decision.probability, 0.25);
    EXPECT_EQ(got.trajectories, sent.trajectories);
    EXPECT_EQ(got.view->time, 7s);
    EXPECT_EQ(got.view->fired, sent.view->fired);
    EXPECT_EQ(got.view->temporal_noise, sent.view->temporal_noise);
    EXPECT_EQ(Differences(*got.view), Differences(*sent.view));
  }
}

RC_GTEST_PROP(Codec, AnyBytesAndTimesSurvive, (const std::string& bytes, uint32_t time)) {
  const Preview sent{.time = Time(time), .jpeg = bytes};
  const auto got = std::get<Preview>(DecodeUplink(Encode(sent)));
  RC_ASSERT(got.jpeg == bytes && got.time == sent.time);
}

TEST(Codec, EveryFlippedBitAndEveryTruncationIsRefused) {
  const std::string intact = Encode(PackedResponse{.boot = 1, .answered = true, .findings = {{}}});
  ASSERT_EQ(std::get<PackedResponse>(DecodeDownlink(intact)).findings.size(), 1);
  for (size_t bit = 0; bit < 8 * intact.size(); ++bit) {
    std::string damaged = intact;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    EXPECT_THROW(DecodeDownlink(damaged), std::runtime_error);
    EXPECT_THROW(DecodeDownlink(intact.substr(0, bit / 8)), std::runtime_error);
  }
}

TEST(Codec, AnIntactMessageWithAnInvalidFieldIsRefusedByName) {
  const auto refuses = [](const UplinkMessage& message, const char* words) {
    EXPECT_THAT([&] { DecodeUplink(Encode(message)); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words)));
  };
  PackedRequest request = Pack(NoisyRequest(0));
  request.send_decision.probability = 0;
  refuses(request, "probability");
  refuses(CameraStatus{.seen = {2s, 1s}}, "end");
  refuses(Preview{.heatmap = {1}}, "heat");
  refuses(SegmentResponse{.segment = video::Segment()}, "pieces");
  refuses(Preview{.jpeg = std::string(transport::kMaxMessageBytes, 'a')}, "over 8 MB");
  EXPECT_THROW(DecodeDownlink(Encode(LastWill{})), std::runtime_error);
}

}  // namespace
}  // namespace eyelid::run
