#include "run/live_camera/segment_recorder.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "pipeline/events/event.h"
#include "run/live_camera/spool_folders.h"
#include "run/protocol/codec.h"

namespace eyelid::run {
namespace {

constexpr Time kSegmentLength = 2s;
// One segment must cross a slow link before the broker times the camera out.
constexpr size_t kSegmentBytes = 512 << 10;
constexpr size_t kSegmentPackets = 1000;
constexpr size_t kMaxPacketBytes = transport::kMaxMessageBytes / 2;
// The buffer must cover a late response, a clip's lead-in, and the keyframe before that.
constexpr Time kRecentLength = 60s;
constexpr size_t kMaxRecentBytes = 24 << 20;
// This covers a clip's tail and the longest wait for the next recheck.
constexpr Time kKeptAfter = pipeline::kLiveClipMargin + 8s;
// Segments further apart than this are not parts of one stream.
constexpr Time kMaxSegmentGap = 5s;

}  // namespace

DiskQueue::Key SegmentRecorder::BufferedSegment::key() const {
  return {segment.Span().start.count(), segment.Span().end.count(),
          segment.packets.front().key ? 1 : 0};
}

SegmentRecorder::SegmentRecorder(const std::filesystem::path& folder, uintmax_t max_bytes)
    : disk_queue_(folder, kSegmentExtension, max_bytes) {}

void SegmentRecorder::Add(const video::Segment::Format& format, video::Segment::Packet packet) {
  if (packet.bytes.size() > kMaxPacketBytes) return;
  if (open_) {
    const TimeSpan span = open_->segment.Span();
    const bool full =
        open_->bytes >= kSegmentBytes || open_->segment.packets.size() >= kSegmentPackets;
    // Segments are split at keyframes, since a clip can begin only at the start of a segment.
    const bool at_split_point = packet.key && (packet.decode_time - span.start >= kSegmentLength ||
                                               !open_->segment.packets.front().key);
    const bool discontinuous = packet.decode_time < span.end ||
                               packet.decode_time - span.end > kMaxSegmentGap ||
                               format != open_->segment.format;
    if (full || at_split_point || discontinuous) Close();
  }
  if (!open_) open_ = {.segment = {.format = format}};
  open_->bytes += packet.bytes.size();
  open_->segment.packets.push_back(std::move(packet));
}

void SegmentRecorder::Close() {
  if (!open_) return;
  BufferedSegment& buffered = recent_.emplace_back(std::move(*open_));
  open_.reset();
  buffered.marked = buffered.marked || buffered.segment.Span().Overlaps(kept_);
  recent_bytes_ += buffered.bytes;
  const Time newest = buffered.segment.Span().start;
  while (recent_bytes_ > kMaxRecentBytes ||
         std::chrono::abs(newest - recent_.front().segment.Span().start) > kRecentLength) {
    recent_bytes_ -= recent_.front().bytes;
    recent_.pop_front();
  }
}

void SegmentRecorder::CloseIfIdle(Time now) {
  if (open_ && std::chrono::abs(now - open_->segment.Span().end) > kMaxSegmentGap) Close();
}

void SegmentRecorder::Keep(Time time) {
  const TimeSpan span{.start = time - pipeline::kLiveClipMargin, .end = time + kKeptAfter};
  kept_ = {.start = span.start,
           .end = span.Overlaps(kept_) ? std::max(span.end, kept_.end) : span.end};
  bool needs_keyframe = false;
  const auto mark = [&](BufferedSegment& buffered) {
    if (!needs_keyframe && !buffered.segment.Span().Overlaps(span)) return;
    buffered.marked = true;
    needs_keyframe =
        !buffered.segment.packets.front().key || buffered.segment.Span().start > span.start;
  };
  if (open_) mark(*open_);
  std::ranges::for_each(std::views::reverse(recent_), mark);
}

void SegmentRecorder::Save() {
  for (BufferedSegment& buffered : recent_) {
    if (!buffered.marked || buffered.saved) continue;
    disk_queue_.Put(buffered.key(), Encode(SegmentResponse{.segment = buffered.segment}));
    buffered.saved = true;
  }
}

void SegmentRecorder::ForgetBefore(Time time) {
  while (!disk_queue_.files().empty() && Time(disk_queue_.files().begin()->first[1]) < time)
    disk_queue_.Remove(disk_queue_.files().begin()->first);
}

std::optional<DiskQueue::Key> SegmentRecorder::Choose(const SegmentRequest& request) const {
  std::set<DiskQueue::Key> keys;
  for (const auto& [key, size] : disk_queue_.files()) keys.insert(key);
  for (const BufferedSegment& buffered : recent_) keys.insert(buffered.key());
  const auto next = keys.lower_bound({request.span.start.count()});
  if (request.first) {
    Time reached = request.span.start;
    for (auto earlier = std::make_reverse_iterator(next);
         earlier != keys.rend() && reached - Time((*earlier)[1]) <= kMaxSegmentGap; ++earlier) {
      if ((*earlier)[2] != 0) return *earlier;
      reached = Time((*earlier)[0]);
    }
  }
  return next != keys.end() ? std::optional(*next) : std::nullopt;
}

std::optional<SegmentResponse> SegmentRecorder::Find(const SegmentRequest& request) {
  while (const std::optional<DiskQueue::Key> key = Choose(request)) {
    if (Time((*key)[0]) > request.span.end) return SegmentResponse{.from = request.span.start};
    if (const auto buffered = std::ranges::find(recent_, *key, &BufferedSegment::key);
        buffered != recent_.end()) {
      return SegmentResponse{.from = request.span.start, .segment = buffered->segment};
    }
    try {
      return SegmentResponse{
          .from = request.span.start,
          .segment = std::get<SegmentResponse>(DecodeUplink(disk_queue_.Get(*key))).segment};
    } catch (const std::exception&) {
      disk_queue_.Remove(*key);
    }
  }
  if (open_ && open_->segment.Span().start <= request.span.end) return std::nullopt;
  return SegmentResponse{.from = request.span.start};
}

}  // namespace eyelid::run
