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
  store.ForEachEntry([&](const storage::FileRecord& entry) {
    // A picture may have been taken between two segments.
    const bool video = !entry.file.is_picture && !entry.file.scanned.empty();
    if (!entry.boundary.joined || passages_.empty()) {
      if (video) last_video_passage_ = passages_.size();
      passages_.emplace_back();
    }
    const size_t passage = video ? last_video_passage_ : passages_.size() - 1;
    passages_[passage].footage += entry.file.Footage();
    by_path_[(root / entry.key.name).lexically_normal()].push_back(
        {.camera = {scans_, entry.key.camera},
         .entry = entry.key.id,
         .content = entry.key.fingerprint,
         .bytes = entry.key.stamp.bytes,
         .scanned = entry.file.scanned,
         .footage = entry.file.Footage(),
         .passage = passage,
         .failure = entry.file.failure,
         .complete = entry.key.complete,
         .release = entry.file.release});
  });
  ++scans_;
}

// A video may have grown between two scans, which only the footage can show. A file that could not
// be opened is taken for the one that was.
void DuplicateResolver::Identify(const std::filesystem::path& path, std::span<Candidate> claims) {
  const Candidate largest = std::ranges::max(claims, {}, &Candidate::bytes);
  const auto is_there = [&](const Candidate& claim) {
    return storage::FingerprintOf(path, claim.bytes) == claim.content;
  };
  for (Candidate& claim : claims) {
    if (claim.content.empty() ||
        (claim.bytes < largest.bytes && is_there(claim) && is_there(largest)))
      claim.content = largest.content;
  }
}

void DuplicateResolver::Resolve() {
  for (auto& [path, claims] : by_path_) {
    Identify(path, claims);
    std::ranges::stable_sort(claims, {}, &Candidate::content);
    for (auto first = claims.begin(); first != claims.end();) {
      const auto end = std::ranges::upper_bound(claims, first->content, {}, &Candidate::content);
      Resolve(path, {std::exchange(first, end), end});
    }
  }
  by_path_.clear();
}

void DuplicateResolver::Resolve(const std::filesystem::path& path, std::span<Candidate> rivals) {
  // Last come those that left it out by --from or --to, and so have nothing to say.
  std::ranges::stable_sort(rivals, std::greater(), [&](const Candidate& claim) {
    const bool read = !claim.scanned.empty();
    return std::tuple(read, claim.footage, read ? claim.complete : !claim.failure.empty(),
                      passages_[claim.passage].footage, claim.release);
  });
  ++files_;
  std::vector<TimeSpan> taken;
  for (const Candidate& claim : rivals) {
    if (const Camera ours = Representative(claim.camera), best = Representative(rivals[0].camera);
        ours != best)
      follows_[ours] = best;
    const bool stands = &claim == rivals.data() || !Covers(taken, claim.scanned);
    std::optional<bool>& with_the_rest = passages_[claim.passage].stands;
    if (with_the_rest.value_or(stands) != stands || (stands && ShareTime(taken, claim.scanned)))
      throw Overlapping(path);
    with_the_rest = stands;
    if (stands) {
      taken.insert(taken.end(), claim.scanned.begin(), claim.scanned.end());
      standing_[{claim.camera.scan, claim.entry}] = files_;
    } else if (!claim.failure.empty() && rivals[0].failure.empty()) {
      other_failures_[files_] = claim.failure;
    }
  }
}

std::string DuplicateResolver::OtherFailure(int64_t file) const {
  return other_failures_.contains(file) ? other_failures_.at(file) : "";
}

std::optional<int64_t> DuplicateResolver::FileOf(size_t scan, int64_t entry) const {
  const auto found = standing_.find({scan, entry});
  return found == standing_.end() ? std::nullopt : std::optional(found->second);
}

DuplicateResolver::Camera DuplicateResolver::Representative(Camera camera) const {
  while (follows_.contains(camera)) camera = follows_.at(camera);
  return camera;
}

}  // namespace eyelid::output
