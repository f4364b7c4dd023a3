#pragma once

#include <string>
#include <string_view>

#include "run/protocol/wire_messages.h"
#include "transport/bus.h"

namespace eyelid::run {

inline constexpr size_t kMaxFindings = 1000;
inline constexpr size_t kMaxTextLength = 4096;

std::string Encode(UplinkMessage message);
std::string Encode(DownlinkMessage message);

// Each throws std::runtime_error, saying what is wrong with the bytes.
UplinkMessage DecodeUplink(std::string_view bytes);
DownlinkMessage DecodeDownlink(std::string_view bytes);

// Returns the checksum in a message's header. `bytes` must be a whole encoded message.
uint32_t ChecksumOf(std::string_view bytes);

}  // namespace eyelid::run
