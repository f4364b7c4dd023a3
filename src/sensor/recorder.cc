#include "sensor/recorder.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "sensor/spool_folders.h"
#include "wire/codec.h"

namespace eyelid {
namespace {

constexpr Time kReelLength = 2s;
// One reel must cross a narrow link before the broker takes the camera for dead.
constexpr size_t kReelBytes = 512 << 10;
constexpr size_t kReelPieces = 1000;
constexpr size_t kLargestPiece = kLargestLetter / 2;
// Time for a late answer, a lead-in, and the keyframe before that.
constexpr Time kRecentLength = 60s;
constexpr size_t kMostRecentBytes = 24 << 20;
// A clip's tail, and the longest wait for the next recheck.
constexpr Time kKeptAfter = kClipMargin + 8s;
// Reels further apart than this are not parts of one stream.
constexpr Time kBreak = 5s;

}  // namespace

Shelf::Key Recorder::Held::key() const {
  return {reel.When().start.count(), reel.When().end.count(), reel.pieces.front().key ? 1 : 0};
}

Recorder::Recorder(const std::filesystem::path& folder, uintmax_t most_bytes)
    : shelf_(folder, kReelExtension, most_bytes) {}

void Recorder::Add(const Reel::Format& format, Reel::Piece piece) {
  if (piece.bytes.size() > kLargestPiece) return;
  if (open_) {
    const Span span = open_->reel.When();
    const bool full = open_->bytes >= kReelBytes || open_->reel.pieces.size() >= kReelPieces;
    // Each keyframe within a reel is one that a lead-in could not begin at.
    const bool ripe = piece.key && (piece.decode_time - span.start >= kReelLength ||
                                    !open_->reel.pieces.front().key);
    const bool broken = piece.decode_time < span.end || piece.decode_time - span.end > kBreak ||
                        format != open_->reel.format;
    if (full || ripe || broken) Close();
  }
  if (!open_) open_ = {.reel = {.format = format}};
  open_->bytes += piece.bytes.size();
  open_->reel.pieces.push_back(std::move(piece));
}

void Recorder::Close() {
  if (!open_) return;
  Held& held = recent_.emplace_back(std::move(*open_));
  open_.reset();
  held.marked = held.marked || held.reel.When().Overlaps(kept_);
  recent_bytes_ += held.bytes;
  const Time newest = held.reel.When().start;
  while (recent_bytes_ > kMostRecentBytes ||
         std::chrono::abs(newest - recent_.front().reel.When().start) > kRecentLength) {
    recent_bytes_ -= recent_.front().bytes;
    recent_.pop_front();
  }
}

void Recorder::CloseIfIdle(Time now) {
  if (open_ && std::chrono::abs(now - open_->reel.When().end) > kBreak) Close();
}

void Recorder::Keep(Time time) {
  const Span span{.start = time - kClipMargin, .end = time + kKeptAfter};
  kept_ = {.start = span.start,
           .end = span.Overlaps(kept_) ? std::max(span.end, kept_.end) : span.end};
  bool needs_keyframe = false;
  const auto mark = [&](Held& held) {
    if (!needs_keyframe && !held.reel.When().Overlaps(span)) return;
    held.marked = true;
    needs_keyframe = !held.reel.pieces.front().key || held.reel.When().start > span.start;
  };
  if (open_) mark(*open_);
  std::ranges::for_each(std::views::reverse(recent_), mark);
}

void Recorder::Save() {
  for (Held& held : recent_) {
    if (!held.marked || held.saved) continue;
    shelf_.Put(held.key(), Encode(Footage{.reel = held.reel}));
    held.saved = true;
  }
}

void Recorder::ForgetBefore(Time time) {
  while (!shelf_.files().empty() && Time(shelf_.files().begin()->first[1]) < time)
    shelf_.Remove(shelf_.files().begin()->first);
}

std::optional<Shelf::Key> Recorder::Choose(const WantFootage& want) const {
  std::set<Shelf::Key> keys;
  for (const auto& [key, size] : shelf_.files()) keys.insert(key);
  for (const Held& held : recent_) keys.insert(held.key());
  const auto next = keys.lower_bound({want.span.start.count()});
  if (want.first) {
    Time reached = want.span.start;
    for (auto earlier = std::make_reverse_iterator(next);
         earlier != keys.rend() && reached - Time((*earlier)[1]) <= kBreak; ++earlier) {
      if ((*earlier)[2] != 0) return *earlier;
      reached = Time((*earlier)[0]);
    }
  }
  return next != keys.end() ? std::optional(*next) : std::nullopt;
}

std::optional<Footage> Recorder::Find(const WantFootage& want) {
  while (const std::optional<Shelf::Key> key = Choose(want)) {
    if (Time((*key)[0]) > want.span.end) return Footage{.from = want.span.start};
    if (const auto held = std::ranges::find(recent_, *key, &Held::key); held != recent_.end()) {
      return Footage{.from = want.span.start, .reel = held->reel};
    }
    try {
      return Footage{.from = want.span.start,
                     .reel = std::get<Footage>(DecodeUp(shelf_.Get(*key))).reel};
    } catch (const std::exception&) {
      shelf_.Remove(*key);
    }
  }
  if (open_ && open_->reel.When().start <= want.span.end) return std::nullopt;
  return Footage{.from = want.span.start};
}

}  // namespace eyelid
