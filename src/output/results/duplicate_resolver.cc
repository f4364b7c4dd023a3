#include "output/results/duplicate_resolver.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace eyelid::output {
namespace {

// Scans at different rates begin and end on different frames.
constexpr Time kEdgeSlack = 1s;

bool Covers(std::span<const TimeSpan> wholes, std::span<const TimeSpan> parts) {
  return std::ranges::all_of(parts, [&](const TimeSpan& part) {
    return std::ranges::any_of(wholes, [&](const TimeSpan& whole) {
      return whole.Overlaps(part) && whole.start <= part.start + kEdgeSlack &&
             part.end <= whole.end + kEdgeSlack;
    });
  });
}

bool ShareTime(std::span<const TimeSpan> some, std::span<const TimeSpan> others) {
  return std::ranges::any_of(some, [&](const TimeSpan& one) {
    return std::ranges::any_of(others, [&](const TimeSpan& other) {
      return other.start < one.end && one.start < other.end;
    });
  });
}

std::invalid_argument Overlapping(const std::filesystem::path& path) {
  return std::invalid_argument(
      fmt::format("two scans have overlapping parts of the recording at {}, so they cannot be "
                  "merged. Let one end where the other begins, or scan it all at once",
                  path.string()));
}

}  // namespace

void DuplicateResolver::Add(const std::filesystem::path& root, storage::ScanStore& store) {
  store.ForEachEntry({}, [&](const storage::FileRecord& entry) {
    // A video joins the previous video's group, even if a picture was taken between the two.
    const bool video = !entry.file.is_picture && !entry.file.scanned.empty();
    if (!entry.boundary.joined || groups_.empty()) {
      if (video) last_video_group_ = groups_.size();
      groups_.emplace_back();
    }
    const size_t group = video ? last_video_group_ : groups_.size() - 1;
    groups_[group].footage += entry.file.Footage();
    by_path_[(root / entry.key.name).lexically_normal()].push_back(
        {.camera = {scans_, entry.key.camera},
         .entry = entry.key.id,
         .fingerprint = entry.key.fingerprint,
         .bytes = entry.key.stamp.bytes,
         .scanned = entry.file.scanned,
         .footage = entry.file.Footage(),
         .group = group,
         .failure = entry.file.failure,
         .complete = entry.key.complete,
         .release = entry.file.release});
  });
  ++scans_;
}

// Gives the same fingerprint to candidates that are the same file. A video may have grown between
// two scans, which only the file on disk can show. A candidate that could not be opened is assumed
// to be the same file as the largest.
void DuplicateResolver::UnifyFingerprints(const std::filesystem::path& path,
                                          std::span<Candidate> candidates) {
  const Candidate largest = std::ranges::max(candidates, {}, &Candidate::bytes);
  const auto matches_file = [&](const Candidate& candidate) {
    return storage::FingerprintOf(path, candidate.bytes) == candidate.fingerprint;
  };
  for (Candidate& candidate : candidates) {
    if (candidate.fingerprint.empty() ||
        (candidate.bytes < largest.bytes && matches_file(candidate) && matches_file(largest)))
      candidate.fingerprint = largest.fingerprint;
  }
}

void DuplicateResolver::Resolve() {
  for (auto& [path, candidates] : by_path_) {
    UnifyFingerprints(path, candidates);
    std::ranges::stable_sort(candidates, {}, &Candidate::fingerprint);
    for (auto first = candidates.begin(); first != candidates.end();) {
      const auto end =
          std::ranges::upper_bound(candidates, first->fingerprint, {}, &Candidate::fingerprint);
      Resolve(path, {std::exchange(first, end), end});
    }
  }
  by_path_.clear();
}

void DuplicateResolver::Resolve(const std::filesystem::path& path,
                                std::span<Candidate> duplicates) {
  // The best candidate comes first. Scans that excluded the file by --from or --to have no results
  // for it, and come last.
  std::ranges::stable_sort(duplicates, std::greater(), [&](const Candidate& candidate) {
    const bool read = !candidate.scanned.empty();
    return std::tuple(read, candidate.footage,
                      read ? candidate.complete : !candidate.failure.empty(),
                      groups_[candidate.group].footage, candidate.release);
  });
  ++files_;
  std::vector<TimeSpan> taken;
  for (const Candidate& candidate : duplicates) {
    if (const Camera ours = Representative(candidate.camera),
        best = Representative(duplicates[0].camera);
        ours != best)
      merged_into_[ours] = best;
    const bool kept = &candidate == duplicates.data() || !Covers(taken, candidate.scanned);
    std::optional<bool>& group_kept = groups_[candidate.group].kept;
    if (group_kept.value_or(kept) != kept || (kept && ShareTime(taken, candidate.scanned)))
      throw Overlapping(path);
    group_kept = kept;
    if (kept) {
      taken.insert(taken.end(), candidate.scanned.begin(), candidate.scanned.end());
      kept_entries_[{candidate.camera.scan, candidate.entry}] = files_;
    } else if (!candidate.failure.empty() && duplicates[0].failure.empty()) {
      other_failures_[files_] = candidate.failure;
    }
  }
}

std::string DuplicateResolver::OtherFailure(int64_t file) const {
  return other_failures_.contains(file) ? other_failures_.at(file) : "";
}

std::optional<int64_t> DuplicateResolver::FileOf(size_t scan, int64_t entry) const {
  const auto found = kept_entries_.find({scan, entry});
  return found == kept_entries_.end() ? std::nullopt : std::optional(found->second);
}

DuplicateResolver::Camera DuplicateResolver::Representative(Camera camera) const {
  while (merged_into_.contains(camera)) camera = merged_into_.at(camera);
  return camera;
}

}  // namespace eyelid::output
