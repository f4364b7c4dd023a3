#include "addons/lamps/packet.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

namespace eyelid::addons {
namespace {

// Manchester code never has three equal chips in a row, so the preamble cannot occur in a body.
constexpr std::array<uint8_t, 6> kPreamble = {0, 1, 1, 1, 0, 0};
constexpr size_t kBodyChips = kChipsInPacket - kPreamble.size();
constexpr int kContentBits = 10;
constexpr int kCheckBits = 4;

// Computes a CRC, most significant bit first, with no reflection and no final inversion.
unsigned CrcRemainder(unsigned remainder, int check_bits, unsigned polynomial, unsigned content,
                      int content_bits) {
  for (int bit = content_bits - 1; bit >= 0; --bit) {
    const bool carries = ((remainder >> (check_bits - 1) ^ content >> bit) & 1) != 0;
    remainder = (remainder << 1 ^ (carries ? polynomial : 0)) & ((1U << check_bits) - 1);
  }
  return remainder;
}

unsigned WordOf(const LampPacket& packet) {
  const unsigned content = packet.sequence << 8 | packet.byte;
  return content << kCheckBits | CrcRemainder(0xF, kCheckBits, 0x3, content, kContentBits);
}

std::optional<LampPacket> ReadBody(std::span<const uint8_t> body) {
  unsigned word = 0;
  for (size_t i = 0; i < kBodyChips; i += 2) {
    if (body[i] == body[i + 1]) return std::nullopt;
    word = word << 1 | body[i];
  }
  const LampPacket packet{.sequence = static_cast<int>(word >> (8 + kCheckBits)),
                          .byte = static_cast<uint8_t>(word >> kCheckBits)};
  return WordOf(packet) == word ? std::optional(packet) : std::nullopt;
}

// Rebuilds a body from the partial copies before and after a preamble. Where they overlap they must
// agree, or they belong to different packets.
std::optional<LampPacket> Splice(std::span<const uint8_t> before, std::span<const uint8_t> after) {
  if (before.size() + after.size() < kBodyChips) return std::nullopt;
  const size_t overlap = before.size() + after.size() - kBodyChips;
  if (!std::ranges::equal(before.first(overlap), after.last(overlap))) return std::nullopt;
  std::array<uint8_t, kBodyChips> body{};
  std::ranges::copy(before.subspan(overlap), std::ranges::copy(after, body.begin()).out);
  return ReadBody(body);
}

}  // namespace

Chips ChipsOf(const LampPacket& packet) {
  Chips chips(kPreamble.begin(), kPreamble.end());
  const unsigned word = WordOf(packet);
  for (int bit = kContentBits + kCheckBits - 1; bit >= 0; --bit) {
    chips.push_back(word >> bit & 1);
    chips.push_back(~word >> bit & 1);
  }
  return chips;
}

std::vector<LampPacket> FindPackets(std::span<const uint8_t> chips) {
  std::vector<LampPacket> packets;
  const auto add = [&](const std::optional<LampPacket>& packet) {
    if (packet && (packets.empty() || packets.back() != *packet)) packets.push_back(*packet);
  };
  for (size_t at = 0; at + kPreamble.size() <= chips.size(); ++at) {
    if (!std::ranges::equal(chips.subspan(at, kPreamble.size()), kPreamble)) continue;
    const auto before = chips.first(at);
    const auto after = chips.subspan(at + kPreamble.size());
    if (before.size() >= kBodyChips) add(ReadBody(before.last(kBodyChips)));
    if (after.size() >= kBodyChips) add(ReadBody(after));
    if (before.size() < kBodyChips && after.size() < kBodyChips) add(Splice(before, after));
  }
  return packets;
}

uint16_t Crc16(std::string_view bytes) {
  unsigned remainder = 0xFFFF;
  for (const unsigned char byte : bytes) remainder = CrcRemainder(remainder, 16, 0x1021, byte, 8);
  return remainder;
}

std::string FrameMessage(std::string_view message) {
  if (message.empty() || message.size() > kMaxLampMessageBytes) {
    throw std::invalid_argument(fmt::format("a message has {} bytes; it must have from 1 to {}",
                                            message.size(), kMaxLampMessageBytes));
  }
  const std::string checked = static_cast<char>(message.size()) + std::string(message);
  const uint16_t check = Crc16(checked);
  return static_cast<char>(kMessageStart) + checked + static_cast<char>(check >> 8) +
         static_cast<char>(check & 0xFF);
}

}  // namespace eyelid::addons
