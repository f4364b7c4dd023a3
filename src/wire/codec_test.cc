#include "wire/codec.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "wire/packing.h"

namespace eyelid {
namespace {

Question Noisy(uint32_t seed) {
  std::mt19937 random(seed);
  View view{.time = 7s};
  for (auto* levels : {&view.thumbnail.pixels, &view.background.pixels, &view.restlessness}) {
    for (uint8_t& level : *levels) level = random();
  }
  view.fired.set(random() % kCellCount);
  return {.id = {.boot = 3, .sequence = 4},
          .grounds = {.reason = Reason::kAudit, .probability = 0.25},
          .picture = std::make_shared<const Image>(64, 48),
          .view = std::make_shared<const View>(view),
          .trails = {{{6s, {0, 0, 0.5F, 0.5F}}, {7s, {0.25F, 0, 0.5F, 0.5F}}}}};
}

std::vector<int> Differences(const View& view) {
  std::vector<int> differences(view.thumbnail.pixels.size());
  std::ranges::transform(view.thumbnail.pixels, view.background.pixels, differences.begin(),
                         std::minus());
  return differences;
}

TEST(Packing, WhatTheGateWentByArrivesExactly) {
  for (uint32_t seed = 0; seed < 5; ++seed) {
    const Question sent = Noisy(seed);
    const Question got = Unpack(std::get<Parcel>(DecodeUp(Encode(Pack(sent)))), "");
    EXPECT_EQ(got.id, sent.id);
    EXPECT_EQ(got.grounds.probability, 0.25);
    EXPECT_EQ(got.trails, sent.trails);
    EXPECT_EQ(got.view->time, 7s);
    EXPECT_EQ(got.view->fired, sent.view->fired);
    EXPECT_EQ(got.view->restlessness, sent.view->restlessness);
    EXPECT_EQ(Differences(*got.view), Differences(*sent.view));
  }
}

RC_GTEST_PROP(Codec, AnyBytesAndTimesSurvive, (const std::string& bytes, uint32_t time)) {
  const Glimpse sent{.time = Time(time), .jpeg = bytes};
  const auto got = std::get<Glimpse>(DecodeUp(Encode(sent)));
  RC_ASSERT(got.jpeg == bytes && got.time == sent.time);
}

TEST(Codec, EveryFlippedBitAndEveryCutIsRefused) {
  const std::string sound = Encode(Reply{.boot = 1, .taught = true, .findings = {{}}});
  ASSERT_EQ(std::get<Reply>(DecodeDown(sound)).findings.size(), 1);
  for (size_t bit = 0; bit < 8 * sound.size(); ++bit) {
    std::string damaged = sound;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    EXPECT_THROW(DecodeDown(damaged), std::runtime_error);
    EXPECT_THROW(DecodeDown(sound.substr(0, bit / 8)), std::runtime_error);
  }
}

TEST(Codec, ASoundMessageThatMakesNoSenseIsRefusedByTheFieldsName) {
  const auto refuses = [](const UpLetter& letter, const char* words) {
    EXPECT_THAT([&] { DecodeUp(Encode(letter)); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words)));
  };
  Parcel parcel = Pack(Noisy(0));
  parcel.grounds.probability = 0;
  refuses(parcel, "probability");
  refuses(Status{.seen = {2s, 1s}}, "end");
  refuses(Glimpse{.heat = {1}}, "heat");
  refuses(Footage{.reel = Reel()}, "pieces");
  refuses(Glimpse{.jpeg = std::string(kLargestLetter, 'a')}, "over 8 MB");
  EXPECT_THROW(DecodeDown(Encode(Farewell{})), std::runtime_error);
}

}  // namespace
}  // namespace eyelid
