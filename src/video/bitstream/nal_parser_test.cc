#include "video/bitstream/nal_parser.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace eyelid::video {
namespace {

using testing::ElementsAre;
using Stream = std::vector<uint8_t>;

constexpr std::array<uint8_t, 14> kRecord = {1, 100,  0, 30, 0xfd, 0xe1, 0,
                                             2, 0x67, 5, 1,  0,    1,    0x68};

TEST(NalParser, CutsAtStartCodesOrByLengths) {
  const Stream coded = {0, 0, 0, 1, 0x09, 7, 0, 0, 1, 0, 0, 1, 0x41, 0x80};
  EXPECT_THAT(NalParser(Standard::kH264, {}).Units(coded),
              ElementsAre(ElementsAre(0x09, 7), ElementsAre(0x41, 0x80)));
  const Stream counted = {0, 1, 0x09, 0, 2, 0x41, 0x80};
  EXPECT_THAT(NalParser(Standard::kH264, kRecord).Units(counted),
              ElementsAre(ElementsAre(0x09), ElementsAre(0x41, 0x80)));
  EXPECT_THAT(ExtradataUnits(kRecord), ElementsAre(ElementsAre(0x67, 5), ElementsAre(0x68)));
}

TEST(NalParser, ADamagedPacketHasNoFrames) {
  const NalParser parser(Standard::kH264, kRecord);
  EXPECT_EQ(parser.DependenciesOf(Stream{0, 2, 0x65, 0x80}).frames, 1);
  EXPECT_EQ(parser.DependenciesOf(Stream{0, 2, 0x65, 0x80, 0, 9, 0x65}).frames, 0);
}

TEST(NalParser, TellsWhatRefersToAFrameOfH265) {
  const auto dependencies = [](uint8_t kind) {
    return NalParser(Standard::kH265, {})
        .DependenciesOf(Stream{0, 0, 1, static_cast<uint8_t>(2 * kind), 1, 0x80});
  };
  EXPECT_FALSE(dependencies(0).is_reference);
  EXPECT_TRUE(dependencies(1).is_reference && !dependencies(1).is_idr);
  EXPECT_TRUE(dependencies(20).is_reference && dependencies(20).is_idr);
  // Frames after a CRA picture may refer to frames before it.
  EXPECT_FALSE(dependencies(21).is_idr);
  EXPECT_TRUE(dependencies(33).sets_parameters);
}

RC_GTEST_PROP(Units, UnescapingUndoesEscaping, ()) {
  const auto plain = *rc::gen::container<Stream>(rc::gen::element<uint8_t>(0, 0, 0, 1, 3, 4));
  Stream escaped;
  for (int zeros = 0; const uint8_t byte : plain) {
    if (zeros == 2 && byte <= 3) escaped.push_back(3);
    zeros = byte != 0 ? 0 : zeros % 2 + 1;
    escaped.push_back(byte);
  }
  Stream buffer;
  RC_ASSERT(std::ranges::equal(Unescape(escaped, buffer), plain));
}

TEST(BitReader, ReadsExpGolombCodesAndRefusesToPassTheEnd) {
  const Stream bytes = {0b1'010'011'0, 0b0101'1000};
  BitReader bits(bytes);
  EXPECT_EQ(bits.Unsigned(), 0);
  EXPECT_EQ(bits.Signed(), 1);
  EXPECT_EQ(bits.Signed(), -1);
  EXPECT_TRUE(bits.HasMore());
  EXPECT_THROW(BitReader(bits).Unsigned(3), BitstreamError);
  EXPECT_EQ(bits.Unsigned(), 4);
  EXPECT_FALSE(bits.HasMore());
  EXPECT_THROW(bits.Bits(5), BitstreamError);
}

}  // namespace
}  // namespace eyelid::video
