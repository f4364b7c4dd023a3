#include "ledger/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace eyelid {
namespace {

// Scans at different rates begin and end on different frames.
constexpr Time kEdgeSlack = 1s;

bool Covers(const Span& whole, const Span& part) {
  return whole.start <= part.start + kEdgeSlack && part.end <= whole.end + kEdgeSlack;
}

}  // namespace

void Claims::Add(const std::filesystem::path& root, Ledger& ledger) {
  ledger.ForEachEntry([&](const LedgerEntry& entry) {
    const std::vector<Span>& scanned = entry.file.scanned;
    Claim claim{.camera = {scans_, entry.card.camera},
                .entry = entry.card.id,
                .content = entry.card.content,
                .bytes = entry.card.stamp.bytes,
                .failed = !entry.file.failure.empty(),
                .complete = entry.card.complete};
    if (!scanned.empty()) claim.extent = Span{scanned.front().start, scanned.back().end};
    by_path_[(root / entry.card.name).lexically_normal()].push_back(std::move(claim));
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
  std::ranges::stable_sort(rivals, std::greater(), [](const Claim& claim) {
    return std::tuple(claim.extent.has_value(), claim.extent.value_or(Span()).Length(),
                      claim.extent ? claim.complete : claim.failed);
  });
  ++files_;
  std::vector<Span> taken;
  for (const Claim& claim : rivals) {
    if (const Camera ours = Leader(claim.camera), best = Leader(rivals[0].camera); ours != best)
      follows_[ours] = best;
    const Span extent = claim.extent.value_or(Span());
    const bool adds = claim.extent && std::ranges::none_of(taken, [&](const Span& other) {
                        return Covers(other, extent) && other.Overlaps(extent);
                      });
    if (!adds && &claim != rivals.data()) continue;
    if (std::ranges::any_of(taken, [&](const Span& other) {
          return other.start < extent.end && extent.start < other.end;
        })) {
      throw std::invalid_argument(
          fmt::format("two scans have overlapping parts of {}, so they cannot be merged. Let one's "
                      "--to be the other's --from",
                      path.string()));
    }
    taken.push_back(extent);
    standing_[{claim.camera.scan, claim.entry}] = files_;
  }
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
