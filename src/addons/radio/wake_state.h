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
  // The receivers' names, in the order that RssiLevels uses.
  std::vector<std::string> receivers;
  std::map<std::string, TagState> tags;
  std::map<std::string, Time> intervals;  // The time between each receiver's reports, if known.
  std::optional<Time> latency;
};

// Thrown for a file from a later release, which must not be overwritten.
struct NewerWakeFormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::filesystem::path WakeStatePath(const std::filesystem::path& data_dir,
                                    const std::string& camera);
std::string EncodeWakeState(const WakeState& state);
// Throws std::runtime_error if the text is damaged, or NewerWakeFormatError if its format is newer.
WakeState DecodeWakeState(std::string_view text);
// Returns every readable state in a data folder, sorted by camera.
std::vector<WakeState> ListWakeStates(const std::filesystem::path& data_dir);

}  // namespace eyelid::addons
