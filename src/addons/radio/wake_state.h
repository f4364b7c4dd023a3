#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>

#include "addons/radio/tag_learner.h"

namespace eyelid::addons {

// What one camera has learned of its tags. docs/wake.md has the format.
struct WakeState {
  std::string camera;
  std::vector<std::string> receivers;  // In the order of the lessons' levels.
  std::map<std::string, TagState> tags;
  std::map<std::string, Time> intervals;  // Between the reports of each receiver, if known.
  std::optional<Time> latency;
};

// Its file must be left alone.
struct NewerWakeFormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::filesystem::path WakeStatePath(const std::filesystem::path& data_dir,
                                    const std::string& camera);
std::string EncodeWakeState(const WakeState& memory);
// Throws std::runtime_error.
WakeState DecodeWakeState(std::string_view text);
// All in a data folder that can be read.
std::vector<WakeState> ListWakeStates(const std::filesystem::path& data_dir);

}  // namespace eyelid::addons
