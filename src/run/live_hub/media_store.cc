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
constexpr size_t kMaxUndeveloped = 4;
constexpr uintmax_t kMinRoom = 4 << 20;
// Encoding a clip may take minutes, and must leave the cores to the cameras and the teacher.
constexpr int kNiceness = 10;

}  // namespace

MediaStore::MediaStore(fs::path folder, EventStore& event_store,
                       std::span<const vision::Label> labels, int64_t max_bytes, Time longest_age)
    : folder_(std::move(folder)),
      event_store_(event_store),
      labels_(labels),
      max_bytes_(max_bytes),
      longest_age_(longest_age),
      pruning_(kPruneInterval),
      retry_(kRetryInterval) {
  for (const char* kind : {"snapshots", "clips"}) {
    MakePrivateFolder(folder_ / kind);
    RemoveUncommittedFiles(folder_ / kind);
  }
  worker_.Post([] { setpriority(PRIO_PROCESS, 0, kNiceness); });  // On Linux, of this thread alone.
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
  write_trouble_.clear();
} catch (const std::system_error& error) {
  write_trouble_ = error.code().message();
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

bool MediaStore::CanTakeClip() const { return worker_.unfinished() < kMaxUndeveloped && HasRoom(); }

std::string MediaStore::Error() const {
  if (write_trouble_.empty() && HasRoom()) return "";
  return fmt::format("Pictures and clips cannot be written: {}.",
                     write_trouble_.empty() ? "the disk is full" : write_trouble_);
}

void MediaStore::Transcode(RawClip cut) {
  worker_.Post([this, cut = std::move(cut)] { prints_.Push(Make(cut)); });
}

MediaStore::TranscodedClip MediaStore::Make(RawClip cut) const {
  TranscodedClip print{.cut = std::move(cut)};
  const RawClip& rough = print.cut;
  try {
    const fs::path path = folder_ / LiveEvent{.id = rough.event}.ClipPath();
    print.start =
        rough.span.start + video::ClipCutter(rough.file->path())
                               .Cut({.end = rough.span.Length() + 1s}, path, worker_.stop_token());
    if (!rough.best_time || *rough.best_time < rough.span.start) return print;
    video::VideoReader frames(rough.file->path());
    frames.MoveTo(*rough.best_time - rough.span.start);
    const std::optional<video::Frame> frame = frames.Next();
    if (frame && frame->DisplaySize().width > rough.picture_width)
      print.snapshot = output::MakeSnapshot(*frame, rough.best_boxes, labels_);
  } catch (const std::exception&) {
    print.disk_full = !print.start && !HasRoom();
  }
  return print;
}

void MediaStore::GiveUpClip(int64_t event, Time until) {
  if (std::optional<LiveEvent> stored = event_store_.Event(event)) {
    stored->files.clip_until = until;
    event_store_.Put(*stored);
  }
}

// Returns whether the event needs nothing more.
bool MediaStore::File(TranscodedClip print) {
  const int64_t id = print.cut.event;
  if (print.disk_full) return false;
  GiveUpClip(id, print.cut.until);
  std::optional<LiveEvent> event = event_store_.Event(id);
  if (!event) RemoveFiles({.id = id});
  if (!event || !print.start) return true;
  std::error_code absent;
  const uintmax_t size = fs::file_size(folder_ / event->ClipPath(), absent);
  event->files.clip_bytes = absent ? 0 : static_cast<int64_t>(size);
  event->files.clip_start = *print.start;
  event_store_.Put(*event);
  if (!print.snapshot.empty()) SaveSnapshot(id, std::move(print.snapshot));
  pruning_.Expire();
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
  event_store_.ForgetWatchedBefore(now - std::max<Time>(longest_age_, std::chrono::days(1)));
  event_store_.Flush();
  for (const LiveEvent& event : event_store_.ConfirmedBefore(now - longest_age_)) {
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
  std::vector<TranscodeResult> developed;
  while (std::optional<TranscodedClip> print = prints_.TryPop()) {
    const int64_t event = print->cut.event;
    developed.push_back({.event = event, .done = File(std::move(*print))});
  }
  if (retry_.Due(now)) {
    WriteSnapshots();
    if (bytes_ > max_bytes_) pruning_.Expire();
  }
  if (pruning_.Due(now)) Prune(now);
  return developed;
}

}  // namespace eyelid::run
