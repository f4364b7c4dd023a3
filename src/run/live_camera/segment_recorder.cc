#include "run/live_camera/segment_recorder.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "run/live_camera/spool_folders.h"
#include "run/protocol/codec.h"

namespace eyelid::run {
namespace {

constexpr Time kReelLength = 2s;
// One reel must cross a narrow link before the broker takes the camera for dead.
constexpr size_t kReelBytes = 512 << 10;
constexpr size_t kReelPieces = 1000;
constexpr size_t kLargestPiece = transport::kMaxMessageBytes / 2;
// Time for a late answer, a lead-in, and the keyframe before that.
constexpr Time kRecentLength = 60s;
constexpr size_t kMaxRecentBytes = 24 << 20;
// A clip's tail, and the longest wait for the next recheck.
constexpr Time kKeptAfter = kClipMargin + 8s;
// Reels further apart than this are not parts of one stream.
constexpr Time kBreak = 5s;

}  // namespace

DiskQueue::Key SegmentRecorder::BufferedSegment::key() const {
  return {segment.Span().start.count(), segment.Span().end.count(),
          segment.packets.front().key ? 1 : 0};
}

SegmentRecorder::SegmentRecorder(const std::filesystem::path& folder, uintmax_t max_bytes)
    : shelf_(folder, kSegmentExtension, max_bytes) {}

void SegmentRecorder::Add(const video::Segment::Format& format, video::Segment::Packet piece) {
  if (piece.bytes.size() > kLargestPiece) return;
  if (open_) {
    const TimeSpan span = open_->segment.Span();
    const bool full = open_->bytes >= kReelBytes || open_->segment.packets.size() >= kReelPieces;
    // Each keyframe within a reel is one that a lead-in could not begin at.
    const bool ripe = piece.key && (piece.decode_time - span.start >= kReelLength ||
                                    !open_->segment.packets.front().key);
    const bool broken = piece.decode_time < span.end || piece.decode_time - span.end > kBreak ||
                        format != open_->segment.format;
    if (full || ripe || broken) Close();
  }
  if (!open_) open_ = {.segment = {.format = format}};
  open_->bytes += piece.bytes.size();
  open_->segment.packets.push_back(std::move(piece));
}

void SegmentRecorder::Close() {
  if (!open_) return;
  BufferedSegment& held = recent_.emplace_back(std::move(*open_));
  open_.reset();
  held.marked = held.marked || held.segment.Span().Overlaps(kept_);
  recent_bytes_ += held.bytes;
  const Time newest = held.segment.Span().start;
  while (recent_bytes_ > kMaxRecentBytes ||
         std::chrono::abs(newest - recent_.front().segment.Span().start) > kRecentLength) {
    recent_bytes_ -= recent_.front().bytes;
    recent_.pop_front();
  }
}

void SegmentRecorder::CloseIfIdle(Time now) {
  if (open_ && std::chrono::abs(now - open_->segment.Span().end) > kBreak) Close();
}

void SegmentRecorder::Keep(Time time) {
  const TimeSpan span{.start = time - kClipMargin, .end = time + kKeptAfter};
  kept_ = {.start = span.start,
           .end = span.Overlaps(kept_) ? std::max(span.end, kept_.end) : span.end};
  bool needs_keyframe = false;
  const auto mark = [&](BufferedSegment& held) {
    if (!needs_keyframe && !held.segment.Span().Overlaps(span)) return;
    held.marked = true;
    needs_keyframe = !held.segment.packets.front().key || held.segment.Span().start > span.start;
  };
  if (open_) mark(*open_);
  std::ranges::for_each(std::views::reverse(recent_), mark);
}

void SegmentRecorder::Save() {
  for (BufferedSegment& held : recent_) {
    if (!held.marked || held.saved) continue;
    shelf_.Put(held.key(), Encode(SegmentResponse{.segment = held.segment}));
    held.saved = true;
  }
}

void SegmentRecorder::ForgetBefore(Time time) {
  while (!shelf_.files().empty() && Time(shelf_.files().begin()->first[1]) < time)
    shelf_.Remove(shelf_.files().begin()->first);
}

std::optional<DiskQueue::Key> SegmentRecorder::Choose(const SegmentRequest& want) const {
  std::set<DiskQueue::Key> keys;
  for (const auto& [key, size] : shelf_.files()) keys.insert(key);
  for (const BufferedSegment& held : recent_) keys.insert(held.key());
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

std::optional<SegmentResponse> SegmentRecorder::Find(const SegmentRequest& want) {
  while (const std::optional<DiskQueue::Key> key = Choose(want)) {
    if (Time((*key)[0]) > want.span.end) return SegmentResponse{.from = want.span.start};
    if (const auto held = std::ranges::find(recent_, *key, &BufferedSegment::key);
        held != recent_.end()) {
      return SegmentResponse{.from = want.span.start, .segment = held->segment};
    }
    try {
      return SegmentResponse{
          .from = want.span.start,
          .segment = std::get<SegmentResponse>(DecodeUplink(shelf_.Get(*key))).segment};
    } catch (const std::exception&) {
      shelf_.Remove(*key);
    }
  }
  if (open_ && open_->segment.Span().start <= want.span.end) return std::nullopt;
  return SegmentResponse{.from = want.span.start};
}

}  // namespace eyelid::run
