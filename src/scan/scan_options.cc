#include "scan/scan_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/url.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

// How many parts of the path the folder or file accounts for; zero unless it holds it.
ptrdiff_t Depth(const fs::path& source, const fs::path& file) {
  std::error_code ignored;
  fs::path real = fs::weakly_canonical(source, ignored);
  if (!real.has_filename()) real = real.parent_path();
  // A link to a file belongs both to the folder that it is in and to that of its target.
  for (const fs::path& path : {file, fs::weakly_canonical(file, ignored)}) {
    if (std::ranges::mismatch(real, path).in1 == real.end())
      return std::distance(real.begin(), real.end());
  }
  return 0;
}

}  // namespace

void ScanOptions::ValidateAnalysis() const {
  camera.Validate();
  if (recall && !(*recall > 0 && *recall <= 1)) {
    throw std::invalid_argument(
        fmt::format("--recall is {}; it must be above 0 and at most 1, such as 0.95", *recall));
  }
}

void ScanOptions::Validate() const {
  ValidateAnalysis();
  if (std::ranges::any_of(
          paths, [](const fs::path& path) { return IsUrl(path.string()) && !fs::exists(path); })) {
    throw std::invalid_argument(
        "a scan reads files and folders: for a camera's URL, use `eyelid watch`");
  }
  if (PathsToScan().empty()) {
    throw std::invalid_argument(
        "there is nothing to scan: give a PATH, or a --config whose cameras have a source");
  }
}

std::vector<fs::path> ScanOptions::PathsToScan() const {
  if (!paths.empty()) return paths;
  std::vector<fs::path> sources;
  for (const auto& [name, named] : cameras) {
    if (camera_name.empty() || name == camera_name)
      sources.insert(sources.end(), named.sources.begin(), named.sources.end());
  }
  return sources;
}

std::string ScanOptions::NameOfCamera(const fs::path& file) const {
  if (!camera_name.empty()) return camera_name;
  std::string best;
  ptrdiff_t best_depth = 0;
  for (const auto& [name, named] : cameras) {
    for (const fs::path& source : named.sources) {
      const ptrdiff_t depth = Depth(source, file);
      if (depth <= best_depth) continue;
      best = name;
      best_depth = depth;
    }
  }
  return best;
}

}  // namespace eyelid
