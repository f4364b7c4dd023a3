#pragma once

#include <filesystem>

#include "storage/events/scan_store.h"

namespace eyelid::output {

// Puts a scan's pictures into folders by what was found. It never changes or replaces a file,
// and removes only its own copy of one that had failed, been skipped or seemed empty.
struct PictureSorter {
  // This file marks the folder as ours, and keeps scans from reading it as footage.
  static constexpr std::string_view kMarker = ".eyelid-sorted";

  std::filesystem::path folder;  // Empty to disable sorting.
  bool links = false;            // True to make symbolic links instead of copies.

  // Throws std::invalid_argument if the folder holds anything but the output of an earlier sort.
  void Validate() const;
  // Throws std::invalid_argument if the folder was sorted by a scan with different settings.
  void RequireSame(const std::string& settings_key) const;
  storage::SortOutcome Sort(storage::ScanStore& store,
                            const std::function<bool()>& should_stop) const;
};

}  // namespace eyelid::output
