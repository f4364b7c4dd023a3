#include "addons/lamps/packet.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "addons/lamps/message_assembler.h"

namespace eyelid::addons {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Chips Copies(const LampPacket& packet, int count) {
  const Chips one = ChipsOf(packet);
  Chips chips;
  for (int copy = 0; copy < count; ++copy) chips.insert(chips.end(), one.begin(), one.end());
  return chips;
}

// The expected values are the examples in docs/lamp-format.md.
TEST(Packet, IsAsDocumented) {
  std::string text;
  for (const uint8_t chip : ChipsOf({.sequence = 2, .byte = 'H'})) text += chip != 0 ? '1' : '0';
  EXPECT_EQ(text, "0111001001011001011001010110011001");
  EXPECT_EQ(Crc16("123456789"), 0x29B1);
  EXPECT_EQ(FrameMessage("Hi"), "\x7e\x02Hi\xdb\x16");
  EXPECT_THROW(FrameMessage(std::string(kMaxLampMessageBytes + 1, 'a')), std::invalid_argument);
}

RC_GTEST_PROP(Packet, IsFoundWhereverAStretchOfItsCopiesIsCut, (uint8_t byte)) {
  const LampPacket packet{.sequence = *rc::gen::inRange(0, kSequenceNumbers), .byte = byte};
  const Chips chips = Copies(packet, 5);
  const auto stretch =
      std::span(chips).subspan(*rc::gen::inRange(0, 34), *rc::gen::inRange(39, 120));
  RC_ASSERT(FindPackets(stretch) == std::vector{packet});
}

RC_GTEST_PROP(Packet, IsRefusedWithAnyOneBitWrong, (uint8_t byte)) {
  Chips chips = ChipsOf({.byte = byte});
  const int pair = 2 * *rc::gen::inRange(3, kChipsInPacket / 2);
  std::swap(chips[pair], chips[pair + 1]);
  RC_ASSERT(FindPackets(chips).empty());
}

// Feeds an assembler each byte for whose slot `received` is true, at the time that it is sent.
MessageAssembler Send(const std::vector<std::string>& messages,
                      const std::function<bool(int)>& received) {
  MessageAssembler assembler;
  int slot = 0;
  for (const std::string& message : messages) {
    for (const uint8_t byte : FrameMessage(message)) {
      if (received(slot))
        assembler.Add(FromSeconds(slot * kSecondsPerByte), {slot % kSequenceNumbers, byte});
      ++slot;
    }
  }
  return assembler;
}

RC_GTEST_PROP(MessageAssembler, GivesBackAnyMessageFromWhereverItJoins, ()) {
  const auto message =
      *rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::arbitrary<char>()));
  const int first_slot = *rc::gen::inRange(0, static_cast<int>(message.size()));
  RC_ASSERT(Send({message, message}, [&](int slot) { return slot >= first_slot; }).messages() ==
            std::vector{message});
}

TEST(MessageAssembler, RepairsALossFromThePreviousRepetitionEvenAfterALongGap) {
  const std::string text = "a rather long message";
  const auto received = [](int slot) { return slot != 3 && (slot < 32 || slot > 41); };
  EXPECT_THAT(Send({text}, received).messages(), IsEmpty());
  EXPECT_THAT(Send({text, text}, received).messages(), ElementsAre(text));
}

TEST(MessageAssembler, NeverMixesTwoMessages) {
  EXPECT_THAT(Send({"21.5 C", "21.6 C", "21.7 C"}, [](int slot) { return slot != 15; }).messages(),
              ElementsAre("21.5 C", "21.7 C"));
}

TEST(MessageAssembler, ForgetsAByteThatWasReadTwoWaysAndIgnoresANumberThatComesTooSoon) {
  MessageAssembler assembler;
  assembler.Add(0ms, {0, 0xAB});
  assembler.Add(33ms, {1, 0x01});
  assembler.Add(66ms, {1, 0x02});
  assembler.Add(70ms, {0, 0x03});
  assembler.Add(100ms, {2, 0xCD});
  EXPECT_EQ(assembler.Hex(), "ab--cd");
}

}  // namespace
}  // namespace eyelid::addons
