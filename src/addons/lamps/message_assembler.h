#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "addons/lamps/packet.h"
#include "base/time.h"

namespace eyelid::addons {

inline constexpr size_t kMaxMessages = 100;  // The most messages kept for one lamp.

// Puts one lamp's packets together into messages.
class MessageAssembler {
 public:
  void Add(Time time, const LampPacket& packet);

  // Returns the messages that passed their CRC, the latest last. A repeated message is listed once.
  [[nodiscard]] const std::vector<std::string>& messages() const { return messages_; }
  [[nodiscard]] int64_t bytes_received() const { return bytes_received_; }
  // Returns the latest bytes in hexadecimal, with "--" for each that was missed.
  [[nodiscard]] std::string Hex() const;

 private:
  void Assemble();
  [[nodiscard]] std::optional<std::string> FrameAt(size_t start, size_t length) const;

  // One slot for each recent byte that the lamp sent. A missed byte's slot is empty.
  std::deque<std::optional<uint8_t>> slots_;
  int sequence_ = 0;  // The sequence number of the last slot.
  Time last_packet_time_{};
  int64_t bytes_received_ = 0;
  std::vector<std::string> messages_;
};

}  // namespace eyelid::addons
