#pragma once

#include <filesystem>

#include "storage/scans/scan_store.h"

namespace eyelid::output {

// Puts a scan's pictures into folders by what was found. It never changes or replaces a file,
// and removes only its own copy of one that had failed, been skipped or seemed empty.
struct PictureSorter {
  // Marks the folder as ours, and keeps scans out of it.
  static constexpr std::string_view kMarker = ".eyelid-sorted";

  std::filesystem::path folder;  // Empty not to sort.
  bool links = false;            // In place of copies.

  // Throws std::invalid_argument if the folder holds anything but an earlier sorting.
  void Validate() const;
  // The same, if the earlier sorting was by another recipe.
  void RequireSame(const std::string& recipe) const;
  storage::SortOutcome Sort(storage::ScanStore& store,
                            const std::function<bool()>& should_stop) const;
};

}  // namespace eyelid::output
