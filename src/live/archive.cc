#include "live/archive.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

#include "media/clip_cutter.h"
#include "media/video_reader.h"
#include "report/snapshot.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

constexpr Time kPruneInterval = 60s;
constexpr Time kRetryInterval = 2s;
constexpr size_t kMostUnsaved = 256;
constexpr size_t kMostUndeveloped = 4;
constexpr uintmax_t kLeastRoom = 4 << 20;
// Encoding a clip may take minutes, and must leave the cores to the cameras and the teacher.
constexpr int kNiceness = 10;

}  // namespace

Archive::Archive(fs::path folder, Journal& journal, std::span<const Label> labels,
                 int64_t most_bytes, Time longest_age)
    : folder_(std::move(folder)),
      journal_(journal),
      labels_(labels),
      most_bytes_(most_bytes),
      longest_age_(longest_age),
      pruning_(kPruneInterval),
      retry_(kRetryInterval) {
  for (const char* kind : {"snapshots", "clips"}) {
    MakePrivateFolder(folder_ / kind);
    RemovePendingFiles(folder_ / kind);
  }
  worker_.Post([] { setpriority(PRIO_PROCESS, 0, kNiceness); });  // On Linux, of this thread alone.
}

void Archive::SaveSnapshot(int64_t event, std::string jpeg) {
  unsaved_[event] = std::move(jpeg);
  if (unsaved_.size() > kMostUnsaved) unsaved_.erase(unsaved_.begin());
  WriteSnapshots();
}

void Archive::WriteSnapshots() try {
  for (; !unsaved_.empty(); unsaved_.erase(unsaved_.begin())) {
    const auto& [id, jpeg] = *unsaved_.begin();
    std::optional<LiveEvent> event = journal_.Event(id);
    if (!event) continue;
    WriteFile(folder_ / event->SnapshotPath(), jpeg);
    bytes_ += std::ssize(jpeg) - std::exchange(event->files.snapshot_bytes, std::ssize(jpeg));
    journal_.Put(*event);
  }
  write_trouble_.clear();
} catch (const std::system_error& error) {
  write_trouble_ = error.code().message();
}

std::string Archive::ReadSnapshot(const LiveEvent& event) const try {
  return unsaved_.contains(event.id) ? unsaved_.at(event.id)
                                     : ReadFile(folder_ / event.SnapshotPath());
} catch (const std::system_error&) {
  return "";
}

bool Archive::HasRoom() const {
  std::error_code unknown;
  return fs::space(folder_, unknown).available >= kLeastRoom;
}

bool Archive::Accepts() const { return worker_.unfinished() < kMostUndeveloped && HasRoom(); }

std::string Archive::Trouble() const {
  if (write_trouble_.empty() && HasRoom()) return "";
  return fmt::format("Pictures and clips cannot be written: {}.",
                     write_trouble_.empty() ? "the disk is full" : write_trouble_);
}

void Archive::Develop(RoughCut cut) {
  worker_.Post([this, cut = std::move(cut)] { prints_.Push(Make(cut)); });
}

Archive::Print Archive::Make(RoughCut cut) const {
  Print print{.cut = std::move(cut)};
  const RoughCut& rough = print.cut;
  try {
    const fs::path path = folder_ / LiveEvent{.id = rough.event}.ClipPath();
    print.start =
        rough.span.start + ClipCutter(rough.file->path())
                               .Cut({.end = rough.span.Length() + 1s}, path, worker_.stop_token());
    if (!rough.best_time || *rough.best_time < rough.span.start) return print;
    VideoReader frames(rough.file->path());
    frames.MoveTo(*rough.best_time - rough.span.start);
    const std::optional<Frame> frame = frames.Next();
    if (frame && frame->DisplaySize().width > rough.picture_width)
      print.snapshot = MakeSnapshot(*frame, rough.best_boxes, labels_);
  } catch (const std::exception&) {
    print.disk_full = !print.start && !HasRoom();
  }
  return print;
}

void Archive::GiveUpClip(int64_t event, Time until) {
  if (std::optional<LiveEvent> stored = journal_.Event(event)) {
    stored->files.clip_until = until;
    journal_.Put(*stored);
  }
}

// Returns whether the event needs nothing more.
bool Archive::File(Print print) {
  const int64_t id = print.cut.event;
  if (print.disk_full) return false;
  GiveUpClip(id, print.cut.until);
  std::optional<LiveEvent> event = journal_.Event(id);
  if (!event) RemoveFiles({.id = id});
  if (!event || !print.start) return true;
  std::error_code absent;
  const uintmax_t size = fs::file_size(folder_ / event->ClipPath(), absent);
  event->files.clip_bytes = absent ? 0 : static_cast<int64_t>(size);
  event->files.clip_start = *print.start;
  journal_.Put(*event);
  if (!print.snapshot.empty()) SaveSnapshot(id, std::move(print.snapshot));
  pruning_.MakeDue();
  return true;
}

void Archive::RemoveFiles(const LiveEvent& event) const {
  std::error_code ignored;
  for (const std::string& path : {event.SnapshotPath(), event.ClipPath()})
    fs::remove(folder_ / path, ignored);
}

void Archive::Delete(const LiveEvent& event) {
  RemoveFiles(event);
  journal_.Remove(event.id);
}

void Archive::Prune(Time now) {
  journal_.ForgetWatchedBefore(now - std::max<Time>(longest_age_, std::chrono::days(1)));
  journal_.Flush();
  for (const LiveEvent& event : journal_.ConfirmedBefore(now - longest_age_)) {
    if (!event.open) Delete(event);
  }
  journal_.Flush();
  bytes_ = journal_.FileBytes();
  if (bytes_ <= most_bytes_) return;
  for (const LiveEvent& stored : journal_.OldestWithFiles()) {
    if (bytes_ <= most_bytes_) break;
    bytes_ -= stored.files.snapshot_bytes + stored.files.clip_bytes;
    RemoveFiles(stored);
    if (std::optional<LiveEvent> event = journal_.Event(stored.id)) {
      event->files.snapshot_bytes = event->files.clip_bytes = 0;
      journal_.Put(*event);
    }
  }
  journal_.Flush();
}

std::vector<Archive::Developed> Archive::Tend(Time now) {
  std::vector<Developed> developed;
  while (std::optional<Print> print = prints_.TryPop()) {
    const int64_t event = print->cut.event;
    developed.push_back({.event = event, .done = File(std::move(*print))});
  }
  if (retry_.Due(now)) {
    WriteSnapshots();
    if (bytes_ > most_bytes_) pruning_.MakeDue();
  }
  if (pruning_.Due(now)) Prune(now);
  return developed;
}

}  // namespace eyelid
