#include "run/live_hub/media_store.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

#include "output/report/snapshot.h"
#include "video/media/clip_cutter.h"
#include "video/media/video_reader.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

constexpr Time kPruneInterval = 60s;
constexpr Time kRetryInterval = 2s;
constexpr size_t kMaxUnsaved = 256;
constexpr size_t kMaxPendingClips = 4;
constexpr uintmax_t kMinRoom = 4 << 20;
// Encoding a clip may take minutes, and must leave the cores to the cameras and the teacher.
constexpr int kNiceness = 10;

}  // namespace

MediaStore::MediaStore(fs::path folder, EventStore& event_store,
                       std::span<const vision::Label> labels, int64_t max_bytes, Time max_age)
    : folder_(std::move(folder)),
      event_store_(event_store),
      labels_(labels),
      max_bytes_(max_bytes),
      max_age_(max_age),
      prune_timer_(kPruneInterval),
      retry_timer_(kRetryInterval) {
  for (const char* kind : {"snapshots", "clips"}) {
    MakePrivateFolder(folder_ / kind);
    RemoveUncommittedFiles(folder_ / kind);
  }
  // On Linux, this lowers the priority of the worker thread alone.
  worker_.Post([] { setpriority(PRIO_PROCESS, 0, kNiceness); });
}

void MediaStore::SaveSnapshot(int64_t event, std::string jpeg) {
  unsaved_[event] = std::move(jpeg);
  if (unsaved_.size() > kMaxUnsaved) unsaved_.erase(unsaved_.begin());
  WriteSnapshots();
}

void MediaStore::WriteSnapshots() try {
  for (; !unsaved_.empty(); unsaved_.erase(unsaved_.begin())) {
    const auto& [id, jpeg] = *unsaved_.begin();
    std::optional<LiveEvent> event = event_store_.Event(id);
    if (!event) continue;
    WriteFile(folder_ / event->SnapshotPath(), jpeg);
    bytes_ += std::ssize(jpeg) - std::exchange(event->files.snapshot_bytes, std::ssize(jpeg));
    event_store_.Put(*event);
  }
  write_error_.clear();
} catch (const std::system_error& error) {
  write_error_ = error.code().message();
}

std::string MediaStore::ReadSnapshot(const LiveEvent& event) const try {
  return unsaved_.contains(event.id) ? unsaved_.at(event.id)
                                     : ReadFile(folder_ / event.SnapshotPath());
} catch (const std::system_error&) {
  return "";
}

bool MediaStore::HasRoom() const {
  std::error_code unknown;
  return fs::space(folder_, unknown).available >= kMinRoom;
}

bool MediaStore::CanTakeClip() const {
  return worker_.unfinished() < kMaxPendingClips && HasRoom();
}

std::string MediaStore::Error() const {
  if (write_error_.empty() && HasRoom()) return "";
  return fmt::format("Pictures and clips cannot be written: {}.",
                     write_error_.empty() ? "the disk is full" : write_error_);
}

void MediaStore::Transcode(RawClip raw) {
  worker_.Post([this, raw = std::move(raw)] { transcoded_.Push(MakeClip(raw)); });
}

MediaStore::TranscodedClip MediaStore::MakeClip(RawClip raw) const {
  TranscodedClip clip{.raw = std::move(raw)};
  const RawClip& source = clip.raw;
  try {
    const fs::path path = folder_ / LiveEvent{.id = source.event}.ClipPath();
    clip.start = source.span.start +
                 video::ClipCutter(source.file->path())
                     .Cut({.end = source.span.Length() + 1s}, path, worker_.stop_token());
    if (!source.best_time || *source.best_time < source.span.start) return clip;
    video::VideoReader frames(source.file->path());
    frames.MoveTo(*source.best_time - source.span.start);
    const std::optional<video::Frame> frame = frames.Next();
    if (frame && frame->DisplaySize().width > source.picture_width)
      clip.snapshot = output::MakeSnapshot(*frame, source.best_boxes, labels_);
  } catch (const std::exception&) {
    clip.disk_full = !clip.start && !HasRoom();
  }
  return clip;
}

void MediaStore::GiveUpClip(int64_t event, Time until) {
  if (std::optional<LiveEvent> stored = event_store_.Event(event)) {
    stored->files.clip_until = until;
    event_store_.Put(*stored);
  }
}

// Returns whether the event needs nothing more.
bool MediaStore::StoreClip(TranscodedClip clip) {
  const int64_t id = clip.raw.event;
  if (clip.disk_full) return false;
  GiveUpClip(id, clip.raw.until);
  std::optional<LiveEvent> event = event_store_.Event(id);
  if (!event) RemoveFiles({.id = id});
  if (!event || !clip.start) return true;
  std::error_code absent;
  const uintmax_t size = fs::file_size(folder_ / event->ClipPath(), absent);
  event->files.clip_bytes = absent ? 0 : static_cast<int64_t>(size);
  event->files.clip_start = *clip.start;
  event_store_.Put(*event);
  if (!clip.snapshot.empty()) SaveSnapshot(id, std::move(clip.snapshot));
  prune_timer_.Expire();
  return true;
}

void MediaStore::RemoveFiles(const LiveEvent& event) const {
  std::error_code ignored;
  for (const std::string& path : {event.SnapshotPath(), event.ClipPath()})
    fs::remove(folder_ / path, ignored);
}

void MediaStore::Delete(const LiveEvent& event) {
  RemoveFiles(event);
  event_store_.Remove(event.id);
}

void MediaStore::Prune(Time now) {
  event_store_.ForgetWatchedBefore(now - std::max<Time>(max_age_, std::chrono::days(1)));
  event_store_.Flush();
  for (const LiveEvent& event : event_store_.ConfirmedBefore(now - max_age_)) {
    if (!event.open) Delete(event);
  }
  event_store_.Flush();
  bytes_ = event_store_.FileBytes();
  if (bytes_ <= max_bytes_) return;
  for (const LiveEvent& stored : event_store_.OldestWithFiles()) {
    if (bytes_ <= max_bytes_) break;
    bytes_ -= stored.files.snapshot_bytes + stored.files.clip_bytes;
    RemoveFiles(stored);
    if (std::optional<LiveEvent> event = event_store_.Event(stored.id)) {
      event->files.snapshot_bytes = event->files.clip_bytes = 0;
      event_store_.Put(*event);
    }
  }
  event_store_.Flush();
}

std::vector<MediaStore::TranscodeResult> MediaStore::Poll(Time now) {
  std::vector<TranscodeResult> results;
  while (std::optional<TranscodedClip> clip = transcoded_.TryPop()) {
    const int64_t event = clip->raw.event;
    results.push_back({.event = event, .done = StoreClip(std::move(*clip))});
  }
  if (retry_timer_.Due(now)) {
    WriteSnapshots();
    if (bytes_ > max_bytes_) prune_timer_.Expire();
  }
  if (prune_timer_.Due(now)) Prune(now);
  return results;
}

}  // namespace eyelid::run
