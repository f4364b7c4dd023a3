#include "run/scan/scan_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "base/cores.h"
#include "base/url.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

// This many jobs hide the round trip to a server, without swamping a small one.
constexpr int kJobsForAServer = 4;
constexpr int kMaxJobs = 256;
constexpr int kMaxShards = 10'000;
constexpr double kMaxTeacherTimeoutS = 3600;

// Returns the number of components in the path `source` if it is the file or holds it, and
// otherwise zero.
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
  if (jobs && (*jobs < 0 || *jobs > kMaxJobs))
    throw std::invalid_argument(fmt::format(
        "--jobs is {}; it must be from 1 to {}, or 0 for one on each core", *jobs, kMaxJobs));
  if (!(teacher_timeout_s > 0 && teacher_timeout_s <= kMaxTeacherTimeoutS))
    throw std::invalid_argument(
        fmt::format("--teacher-timeout is {}; it must be above 0 and at most {}", teacher_timeout_s,
                    kMaxTeacherTimeoutS));
}

bool ScanOptions::SendsAll(vision::Medium medium) const {
  if (make_method) return false;
  if (camera.gate == pipeline::GateMode::kLearned)
    return !Learns() || (medium == vision::Medium::kPictures && !recall);
  return camera.gate == pipeline::GateMode::kOff ||
         (medium == vision::Medium::kPictures && !camera.skip_pictures);
}

int ScanOptions::Jobs() const {
  if (jobs == 0) return std::min(CoreCount(), kMaxJobs);
  return jobs.value_or(vision::IsServer(teacher) ? kJobsForAServer : 1);
}

storage::Shard ScanOptions::ParsedShard() const {
  if (shard.empty()) return {};
  storage::Shard parsed{.index = -1, .count = 0};
  const char* end = shard.data() + shard.size();
  const char* slash = std::from_chars(shard.data(), end, parsed.index).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, parsed.count).ptr != end ||
      parsed.index < 0 || parsed.index > parsed.count || parsed.count < 1 ||
      parsed.count > kMaxShards) {
    throw std::invalid_argument(
        fmt::format("--shard is \"{}\"; it must be I/N, such as 2/4, with N up to {} and I from 1 "
                    "to N or from 0 to N-1",
                    shard, kMaxShards));
  }
  // Some job schedulers count shards from 0, and some from 1.
  parsed.index %= parsed.count;
  return parsed;
}

void ScanOptions::Validate() const {
  ValidateAnalysis();
  std::ignore = ParsedShard();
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

}  // namespace eyelid::run
