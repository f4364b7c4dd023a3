#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "storage/scans/records.h"

namespace eyelid::storage {

struct DamagedRecord : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Serialises a ScanHeader, a FileRecord without its file key, or a ViewRecord without its camera.
template <typename Record>
std::string ToBytes(const Record& record);
// Throws DamagedRecord.
template <typename Record>
Record FromBytes(std::string_view bytes);

}  // namespace eyelid::storage
