#pragma once

#include <filesystem>
#include <vector>

#include "storage/scans/results.h"

namespace eyelid::output {

struct MergeOptions {
  std::vector<std::filesystem::path> folders;
  std::filesystem::path out;  // Empty for eyelid-merged, or a numbered one if that is taken.
  std::filesystem::path relative_to;  // Empty for the deepest folder that holds every scan's root.
};

// Joins the results of scans, such as the shards of one. If any is missing or unfinished, so are
// the results. Throws, saying what to fix.
storage::ScanOutcome Merge(const MergeOptions& options);

}  // namespace eyelid::output
