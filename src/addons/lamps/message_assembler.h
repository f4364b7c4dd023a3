#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "addons/lamps/packet.h"
#include "base/time.h"

namespace eyelid::addons {

inline constexpr size_t kMaxMessages = 100;  // For one lamp.

// Puts one lamp's packets together into messages.
class MessageAssembler {
 public:
  void Add(Time time, const LampPacket& packet);

  // Those that passed their check, the latest last. One that is repeated is listed once.
  [[nodiscard]] const std::vector<std::string>& messages() const { return messages_; }
  [[nodiscard]] int64_t bytes_received() const { return bytes_received_; }
  // The latest bytes in hexadecimal, with "--" for each that was missed.
  [[nodiscard]] std::string Hex() const;

 private:
  void Assemble();
  [[nodiscard]] std::optional<std::string> FrameAt(size_t start, size_t length) const;

  std::deque<std::optional<uint8_t>> slots_;  // One for each byte that the lamp has sent.
  int sequence_ = 0;                          // Of the last.
  Time heard_{};
  int64_t bytes_received_ = 0;
  std::vector<std::string> messages_;
};

}  // namespace eyelid::addons
