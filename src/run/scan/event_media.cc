#include "run/scan/event_media.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/files.h"
#include "output/report/snapshot.h"

namespace eyelid::run {
namespace {

constexpr size_t kMaxStemLength = 80;

}  // namespace

std::string PlainName(const std::string& name) {
  std::string plain = name.substr(name.size() - std::min(name.size(), kMaxStemLength));
  std::ranges::replace_if(
      plain, [](unsigned char byte) { return std::isalnum(byte) == 0 && byte != '-'; }, '_');
  plain.erase(0, plain.find_first_not_of("_-"));
  return plain.empty() ? "file" : plain;
}

void EventMedia::Append(const std::filesystem::path& video, Time start) {
  if (cutter_) {
    cutter_->Append(video, start);
  } else {
    cutter_.emplace(video, start);
  }
}

void EventMedia::Make(const pipeline::Event& event, const Location& location,
                      pipeline::EventFiles& files) {
  const std::chrono::hh_mm_ss start(event.span.start - location.file_start);
  const std::string stem =
      fmt::format("{}_{:02}h{:02}m{:02}s{}{}",
                  PlainName(std::filesystem::path(location.file->name).replace_extension()),
                  start.hours().count(), start.minutes().count(), start.seconds().count(),
                  event.stationary ? "_still" : "", event.possible ? "_possible" : "");
  const std::string jpeg =
      output::MakeSnapshot(cutter_.value().FrameAt(event.best_time), event.best_boxes);
  files.snapshot = folder_.Write("snapshots/" + stem, "jpg", jpeg);
  if (!with_clips_) return;

  const TimeSpan part = event.ClipSpan(pipeline::kScanClipMargin, {location.earliest, Time::max()});
  const std::string clip = folder_.Reserve("clips/" + stem, "mp4");
  AtomicFile pending(folder_.path() / clip);
  files.clip_start = cutter_.value().Cut(part, pending.path());
  folder_.Commit(pending);
  files.clip = clip;
}

// The key includes a position, because two stationary subjects can have events at the same times.
EventMedia::Key EventMedia::KeyOf(const pipeline::Event& event) {
  return {event.span.start, event.span.end,
          event.best_time,  event.stationary,
          event.possible,   event.best_boxes.empty() ? 0 : event.best_boxes[0].box.x};
}

void EventMedia::Adopt(const pipeline::Event& event) {
  const pipeline::EventFiles& files = event.files;
  const auto present = [&](const std::string& name) {
    return !name.empty() && exists(folder_.path() / name);
  };
  if (present(files.snapshot) && (present(files.clip) || !with_clips_)) {
    made_.emplace(KeyOf(event), files);
  } else {
    folder_.Remove(files.snapshot);
    folder_.Remove(files.clip);
  }
}

pipeline::EventFiles EventMedia::FilesOf(const pipeline::Event& event) const {
  const auto made = made_.find(KeyOf(event));
  return made != made_.end() ? made->second : pipeline::EventFiles();
}

void EventMedia::Update(std::span<const pipeline::Event> events,
                        const std::function<Location(const pipeline::Event&)>& locate) {
  std::map<Key, pipeline::EventFiles> stale = std::exchange(made_, {});
  for (const pipeline::Event& event : events) {
    if (!event.open) made_.insert(stale.extract(KeyOf(event)));
  }
  // Stale files are removed first, so that their names are free again.
  for (const auto& [key, files] : stale) {
    folder_.Remove(files.snapshot);
    folder_.Remove(files.clip);
  }
  for (const pipeline::Event& event : events) {
    if (event.open || made_.contains(KeyOf(event))) continue;
    const Location location = locate(event);
    try {
      Make(event, location, made_[KeyOf(event)]);
    } catch (const std::runtime_error& error) {
      location.file->warnings.push_back(
          fmt::format("the event at {} lacks its picture or clip: {}",
                      FormatOffset(event.span.start - location.file_start), error.what()));
    }
  }
}

}  // namespace eyelid::run
