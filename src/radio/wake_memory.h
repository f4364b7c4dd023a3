#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>

#include "radio/pupil.h"

namespace eyelid {

// What one camera has learned of its tags. docs/wake.md has the format.
struct WakeMemory {
  std::string camera;
  std::vector<std::string> receivers;  // In the order of the lessons' levels.
  std::map<std::string, TagLesson> lessons;
  std::map<std::string, Time> intervals;  // Between the reports of each receiver, if known.
  std::optional<Time> latency;
};

// Its file must be left alone.
struct LaterWakeFormat : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::filesystem::path WakeMemoryPath(const std::filesystem::path& data_dir,
                                     const std::string& camera);
std::string EncodeWakeMemory(const WakeMemory& memory);
// Throws std::runtime_error.
WakeMemory DecodeWakeMemory(std::string_view text);
// All in a data folder that can be read.
std::vector<WakeMemory> ListWakeMemories(const std::filesystem::path& data_dir);

}  // namespace eyelid
