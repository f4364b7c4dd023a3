#pragma once

#include <string>
#include <string_view>

#include "ledger/records.h"

namespace eyelid {

// For a LedgerHead, a LedgerEntry without its card, or a StationRecord without its camera.
template <typename Record>
std::string ToBytes(const Record& record);
// Throws std::runtime_error if the bytes are damaged.
template <typename Record>
Record FromBytes(std::string_view bytes);

}  // namespace eyelid
