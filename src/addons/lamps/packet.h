#pragma once

// This header defines what a lamp sends. docs/lamp-format.md is the specification.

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
inline constexpr size_t kMaxLampMessageBytes = 255;
inline constexpr size_t kFramingBytes = 4;  // A start byte, a length byte and a two-byte CRC.

struct LampPacket {
  int sequence = 0;
  uint8_t byte = 0;

  bool operator==(const LampPacket&) const = default;
};

using Chips = std::vector<uint8_t>;  // A chip is 1 while the lamp is on, and 0 while it is off.

Chips ChipsOf(const LampPacket& packet);
// Returns the valid packets in a sequence of chips, in order. Each packet is sent many times in a
// row, so one that is cut off is completed from the copy before it.
std::vector<LampPacket> FindPackets(std::span<const uint8_t> chips);

uint16_t Crc16(std::string_view bytes);
// Returns the bytes that carry a message. Throws std::invalid_argument if the message is empty or
// too long.
std::string FrameMessage(std::string_view message);

}  // namespace eyelid::addons
