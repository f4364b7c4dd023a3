#pragma once

// What a lamp sends. docs/lamp-format.md is the specification.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace eyelid::addons {

inline constexpr double kChipsPerSecond = 10'000;
inline constexpr int kChipsInPacket = 34;
inline constexpr int kCopiesOfPacket = 15;
inline constexpr double kSecondsPerByte = kCopiesOfPacket * kChipsInPacket / kChipsPerSecond;
inline constexpr int kSequenceNumbers = 4;

inline constexpr uint8_t kMessageStart = 0x7E;
inline constexpr size_t kLongestMessage = 255;
inline constexpr size_t kFramingBytes = 4;  // The start, the length and the check.

struct LampPacket {
  int sequence = 0;
  uint8_t byte = 0;

  bool operator==(const LampPacket&) const = default;
};

using Chips = std::vector<uint8_t>;  // One where the lamp is on.

Chips ChipsOf(const LampPacket& packet);
// The valid packets in a stretch of chips, in order. A packet comes many times running, so one that
// is cut off is completed from the copy before it.
std::vector<LampPacket> FindPackets(std::span<const uint8_t> chips);

uint16_t Crc16(std::string_view bytes);
// The bytes that carry a message. Throws std::invalid_argument if it is empty or too long.
std::string FrameMessage(std::string_view message);

}  // namespace eyelid::addons
