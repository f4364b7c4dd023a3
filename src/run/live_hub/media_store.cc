#include "run/live_hub/media_store.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

#include "output/report/snapshot.h"
#include "video/media/clip_cutter.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

constexpr Time kPruneInterval = 60s;
constexpr Time kRetryInterval = 2s;
// The log may take one part in this many of the limit on size. Pictures and clips get the rest.
constexpr int64_t kLogShareDivisor = 10;
constexpr size_t kMaxUnsaved = 256;
constexpr size_t kMaxPendingClips = 4;
constexpr uintmax_t kMinRoom = 4 << 20;
// Encoding a clip may take minutes, and must leave the cores to the cameras and the teacher.
constexpr int kNiceness = 10;

}  // namespace

MediaStore::MediaStore(fs::path folder, storage::HubStore& store, int64_t max_bytes, Time max_age)
    : folder_(std::move(folder)),
      store_(store),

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
    std::optional<pipeline::Event> event = store_.Event(id);
    if (!event) continue;
    event->files.snapshot = storage::SnapshotPath(id);
    WriteFile(folder_ / event->files.snapshot, jpeg);
    bytes_ += std::ssize(jpeg) - std::exchange(event->files.snapshot_bytes, std::ssize(jpeg));
    store_.Put(*event);
  }
  write_error_.clear();
} catch (const std::system_error& error) {
  write_error_ = error.code().message();
}

std::string MediaStore::ReadSnapshot(const pipeline::Event& event) const try {
  return unsaved_.contains(event.id) ? unsaved_.at(event.id)
                                     : ReadFile(folder_ / storage::SnapshotPath(event.id));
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
  const pipeline::Event& event = clip.raw.event;
  const TimeSpan footage = clip.raw.span;
  try {
    video::ClipCutter cutter(clip.raw.file->path(), footage.start);
    clip.start = cutter.Cut({footage.start, footage.end + 1s},
                            folder_ / storage::ClipPath(event.id), worker_.stop_token());
    if (event.best_boxes.empty() || event.best_time < footage.start) return clip;
    const video::Frame frame = cutter.FrameAt(event.best_time);
    if (frame.DisplaySize().width > event.files.picture_width)
      clip.snapshot = output::MakeSnapshot(frame, event.best_boxes);
  } catch (const std::exception&) {
    clip.disk_full = !clip.start && !HasRoom();
  }
  return clip;
}

void MediaStore::GiveUpClip(int64_t event, Time until) {
  if (std::optional<pipeline::Event> stored = store_.Event(event)) {
    stored->files.clip_until = until;
    store_.Put(*stored);
  }
}

// Returns whether the event needs nothing more.
bool MediaStore::StoreClip(TranscodedClip clip) {
  const int64_t id = clip.raw.event.id;
  if (clip.disk_full) return false;
  GiveUpClip(id, clip.raw.until);
  std::optional<pipeline::Event> event = store_.Event(id);
  if (!event) RemoveFiles(id);
  if (!event || !clip.start) return true;
  std::error_code absent;
  const uintmax_t size = fs::file_size(folder_ / storage::ClipPath(id), absent);
  event->files.clip = absent ? "" : storage::ClipPath(id);
  event->files.clip_bytes = absent ? 0 : static_cast<int64_t>(size);
  event->files.clip_start = *clip.start;
  store_.Put(*event);
  if (!clip.snapshot.empty()) SaveSnapshot(id, std::move(clip.snapshot));
  prune_timer_.Expire();
  return true;
}

void MediaStore::RemoveFiles(int64_t event) const {
  std::error_code ignored;
  for (const std::string& path : {storage::SnapshotPath(event), storage::ClipPath(event)})
    fs::remove(folder_ / path, ignored);
}

void MediaStore::Delete(int64_t event) {
  RemoveFiles(event);
  store_.Remove(event);
}

void MediaStore::Prune(Time now) {
  store_.ForgetWatchedBefore(now - std::max<Time>(max_age_, std::chrono::days(1)));
  store_.Flush();
  for (const pipeline::Event& event : store_.ConfirmedBefore(now - max_age_)) {
    if (!event.open) Delete(event.id);
  }
  store_.Flush();
  log_bytes_ = store_.PruneObservations(now - max_age_, max_bytes_ / kLogShareDivisor);
  bytes_ = store_.FileBytes();
  if (bytes_ + log_bytes_ <= max_bytes_) return;
  for (const pipeline::Event& stored : store_.OldestWithFiles()) {
    if (bytes_ + log_bytes_ <= max_bytes_) break;
    bytes_ -= stored.files.snapshot_bytes + stored.files.clip_bytes;
    RemoveFiles(stored.id);
    if (std::optional<pipeline::Event> event = store_.Event(stored.id)) {
      event->files = {.clip_until = event->files.clip_until};
      store_.Put(*event);
    }
  }
  store_.Flush();
}

std::vector<MediaStore::TranscodeResult> MediaStore::Poll(Time now) {
  std::vector<TranscodeResult> results;
  while (std::optional<TranscodedClip> clip = transcoded_.TryPop()) {
    const int64_t event = clip->raw.event.id;
    results.push_back({.event = event, .done = StoreClip(std::move(*clip))});
  }
  if (retry_timer_.Due(now)) {
    WriteSnapshots();
    if (bytes_ + log_bytes_ > max_bytes_) prune_timer_.Expire();
  }
  if (prune_timer_.Due(now)) Prune(now);
  return results;
}

}  // namespace eyelid::run
