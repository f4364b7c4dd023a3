#pragma once

#include <filesystem>
#include <vector>

#include "storage/events/results.h"

namespace eyelid::output {

struct MergeOptions {
  std::vector<std::filesystem::path> folders;
  std::filesystem::path out;  // Empty for eyelid-merged, or a numbered one if that is taken.
  std::filesystem::path relative_to;  // Empty for the deepest folder that holds every scan's root.
};

// Joins the results of several scans, such as the shards of one archive. If a shard is missing or a
// scan is unfinished, the merged results are marked as unfinished. Throws, saying what to fix.
storage::ScanOutcome Merge(const MergeOptions& options);

}  // namespace eyelid::output
