#include "ledger/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace eyelid {
namespace {

// Scans at different rates begin and end on different frames.
constexpr Time kEdgeSlack = 1s;

bool Covers(std::span<const Span> wholes, std::span<const Span> parts) {
  return std::ranges::all_of(parts, [&](const Span& part) {
    return std::ranges::any_of(wholes, [&](const Span& whole) {
      return whole.Overlaps(part) && whole.start <= part.start + kEdgeSlack &&
             part.end <= whole.end + kEdgeSlack;
    });
  });
}

bool ShareTime(std::span<const Span> some, std::span<const Span> others) {
  return std::ranges::any_of(some, [&](const Span& one) {
    return std::ranges::any_of(
        others, [&](const Span& other) { return other.start < one.end && one.start < other.end; });
  });
}

std::invalid_argument Overlapping(const std::filesystem::path& path) {
  return std::invalid_argument(
      fmt::format("two scans have overlapping parts of the recording at {}, so they cannot be "
                  "merged. Let one end where the other begins, or scan it all at once",
                  path.string()));
}

}  // namespace

void Claims::Add(const std::filesystem::path& root, Ledger& ledger) {
  ledger.ForEachEntry([&](const LedgerEntry& entry) {
    // A picture may have been taken between two segments.
    const bool video = !entry.file.is_picture && !entry.file.scanned.empty();
    if (!entry.seam.joined || passages_.empty()) {
      if (video) last_video_passage_ = passages_.size();
      passages_.emplace_back();
    }
    const size_t passage = video ? last_video_passage_ : passages_.size() - 1;
    passages_[passage].footage += entry.file.Footage();
    by_path_[(root / entry.card.name).lexically_normal()].push_back(
        {.camera = {scans_, entry.card.camera},
         .entry = entry.card.id,
         .content = entry.card.content,
         .bytes = entry.card.stamp.bytes,
         .scanned = entry.file.scanned,
         .footage = entry.file.Footage(),
         .passage = passage,
         .failure = entry.file.failure,
         .complete = entry.card.complete,
         .release = entry.file.release});
  });
  ++scans_;
}

// A video may have grown between two scans, which only the footage can show. A file that could not
// be opened is taken for the one that was.
void Claims::Identify(const std::filesystem::path& path, std::span<Claim> claims) {
  const Claim largest = std::ranges::max(claims, {}, &Claim::bytes);
  const auto is_there = [&](const Claim& claim) {
    return FingerprintOf(path, claim.bytes) == claim.content;
  };
  for (Claim& claim : claims) {
    if (claim.content.empty() ||
        (claim.bytes < largest.bytes && is_there(claim) && is_there(largest)))
      claim.content = largest.content;
  }
}

void Claims::Settle() {
  for (auto& [path, claims] : by_path_) {
    Identify(path, claims);
    std::ranges::stable_sort(claims, {}, &Claim::content);
    for (auto first = claims.begin(); first != claims.end();) {
      const auto end = std::ranges::upper_bound(claims, first->content, {}, &Claim::content);
      Settle(path, {std::exchange(first, end), end});
    }
  }
  by_path_.clear();
}

void Claims::Settle(const std::filesystem::path& path, std::span<Claim> rivals) {
  // Last come those that left it out by --from or --to, and so have nothing to say.
  std::ranges::stable_sort(rivals, std::greater(), [&](const Claim& claim) {
    const bool read = !claim.scanned.empty();
    return std::tuple(read, claim.footage, read ? claim.complete : !claim.failure.empty(),
                      passages_[claim.passage].footage, claim.release);
  });
  ++files_;
  std::vector<Span> taken;
  for (const Claim& claim : rivals) {
    if (const Camera ours = Leader(claim.camera), best = Leader(rivals[0].camera); ours != best)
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

std::string Claims::OtherFailure(int64_t file) const {
  return other_failures_.contains(file) ? other_failures_.at(file) : "";
}

std::optional<int64_t> Claims::FileOf(size_t scan, int64_t entry) const {
  const auto found = standing_.find({scan, entry});
  return found == standing_.end() ? std::nullopt : std::optional(found->second);
}

Claims::Camera Claims::Leader(Camera camera) const {
  while (follows_.contains(camera)) camera = follows_.at(camera);
  return camera;
}

}  // namespace eyelid
