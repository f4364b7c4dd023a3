#include "addons/lamps/message_assembler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace eyelid::addons {
namespace {

// The slots hold two repetitions of the longest message.
constexpr size_t kMaxSlots = 2 * (kMaxLampMessageBytes + kFramingBytes);
// A byte may arrive this many slots early, because the previous byte may have been about to end,
// and frame timestamps are not exact.
constexpr double kMaxEarlySlots = 1.25;

}  // namespace

void MessageAssembler::Add(Time time, const LampPacket& packet) {
  int steps = (packet.sequence - sequence_ + kSequenceNumbers) % kSequenceNumbers;
  if (slots_.empty()) {
    steps = 1;
  } else {
    const double elapsed_slots = Seconds(time - last_packet_time_) / kSecondsPerByte;
    // A sequence number that comes too soon must have passed the packet's check by chance.
    if (steps > elapsed_slots + kMaxEarlySlots) return;
    // Sequence numbers wrap, and only the clock can tell how often they did while the lamp was
    // unseen.
    steps += kSequenceNumbers *
             static_cast<int>(std::clamp(std::round((elapsed_slots - steps) / kSequenceNumbers),
                                         0.0, 1.0 * kMaxSlots));
  }
  sequence_ = packet.sequence;
  last_packet_time_ = time;
  if (steps == 0) {
    // If two readings of one byte differ, one passed its check by chance, so neither is kept.
    if (slots_.back() != packet.byte) slots_.back().reset();
    return;
  }
  ++bytes_received_;
  for (; steps > 0; --steps) {
    slots_.push_back(steps == 1 ? std::optional(packet.byte) : std::nullopt);
    if (slots_.size() > kMaxSlots) slots_.pop_front();
    Assemble();
  }
}

// A missed byte is taken from the previous repetition, if the two agree in all other bytes.
std::optional<std::string> MessageAssembler::FrameAt(size_t start, size_t length) const {
  std::string frame;
  bool borrowed = false;
  bool agree = true;
  for (size_t i = start; i < start + length; ++i) {
    const std::optional<uint8_t> own = slots_[i];
    const std::optional<uint8_t> earlier = i >= length ? slots_[i - length] : std::nullopt;
    if (!own && !earlier) return std::nullopt;
    borrowed = borrowed || !own;
    agree = agree && (!own || !earlier || own == earlier);
    frame += static_cast<char>(own.value_or(earlier.value_or(0)));
  }
  return agree || !borrowed ? std::optional(frame) : std::nullopt;
}

// Tries every message frame that would end at the last slot.
void MessageAssembler::Assemble() {
  const size_t max_length = std::min(slots_.size(), kMaxLampMessageBytes + kFramingBytes);
  for (size_t length = kFramingBytes + 1; length <= max_length; ++length) {
    const size_t start = slots_.size() - length;
    if (slots_[start].value_or(kMessageStart) != kMessageStart) continue;
    const std::optional<std::string> frame = FrameAt(start, length);
    if (!frame) continue;
    const std::string message = frame->substr(2, length - kFramingBytes);
    if (FrameMessage(message) != *frame) continue;
    std::erase(messages_, message);
    if (messages_.size() == kMaxMessages) messages_.erase(messages_.begin());
    messages_.push_back(message);
  }
}

std::string MessageAssembler::Hex() const {
  std::string hex;
  for (const std::optional<uint8_t>& slot : slots_)
    hex += slot ? fmt::format("{:02x}", *slot) : "--";
  return hex;
}

}  // namespace eyelid::addons
