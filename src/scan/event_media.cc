#include "scan/event_media.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/files.h"
#include "report/snapshot.h"

namespace eyelid {
namespace {

// The teacher sees a subject only once enough of it is in view.
constexpr Time kLeadIn = 2s;
constexpr Time kTail = 2s;
constexpr size_t kLongestStem = 80;

}  // namespace

std::string PlainName(const std::string& name) {
  std::string plain = name.substr(name.size() - std::min(name.size(), kLongestStem));
  std::ranges::replace_if(
      plain, [](unsigned char byte) { return std::isalnum(byte) == 0 && byte != '-'; }, '_');
  plain.erase(0, plain.find_first_not_of("_-"));
  return plain.empty() ? "file" : plain;
}

EventMedia::EventMedia(const Input& video, const std::vector<Label>& labels, bool with_clips,
                       OutputFolder& folder)
    : video_(video), labels_(labels), with_clips_(with_clips), folder_(folder) {}

void EventMedia::Make(ReportedEvent& event, const FileResult& file) {
  const std::chrono::hh_mm_ss start(event.span.start);
  const std::string stem =
      fmt::format("{}_{:02}h{:02}m{:02}s{}{}",
                  PlainName(std::filesystem::path(video_.name).replace_extension()),
                  start.hours().count(), start.minutes().count(), start.seconds().count(),
                  event.still ? "_still" : "", event.possible ? "_possible" : "");

  if (!frames_) frames_.emplace(video_.path);
  frames_->MoveTo(event.best_time);
  const std::optional<Frame> frame = frames_->Next();
  if (!frame) throw std::runtime_error("its frame does not decode a second time");
  const std::string snapshot = folder_.Reserve("snapshots/" + stem, "jpg");
  WriteFile(folder_.path() / snapshot, MakeSnapshot(*frame, event.best_boxes, labels_));
  event.files.snapshot = snapshot;
  if (!with_clips_) return;

  // A lead-in must not reach back over a gap in the recording.
  const auto stretch = std::ranges::find_if(
      file.scanned, [&](const Span& span) { return span.Overlaps(event.span); });
  const Span part{.start = std::max(event.span.start - kLeadIn, stretch->start),
                  .end = event.span.end + kTail};
  if (!cutter_) cutter_.emplace(video_.path);
  const std::string clip = folder_.Reserve("clips/" + stem, "mp4");
  event.files.clip_start = cutter_->Cut(part, folder_.path() / clip);
  event.files.clip = clip;
}

EventMedia::Key EventMedia::KeyOf(const Event& event) {
  return {event.span.start, event.span.end, event.best_time, event.still, event.possible};
}

void EventMedia::Adopt(const FileResult& file) {
  for (const ReportedEvent& event : file.events) made_.emplace(KeyOf(event), event.files);
}

void EventMedia::Link(FileResult& file) const {
  for (ReportedEvent& event : file.events) {
    if (const auto made = made_.find(KeyOf(event)); made != made_.end()) event.files = made->second;
  }
}

void EventMedia::Update(FileResult& file) {
  std::multimap<Key, EventFiles> stale = std::exchange(made_, {});
  std::vector<ReportedEvent*> fresh;
  for (ReportedEvent& event : file.events) {
    if (event.open) continue;
    if (auto kept = stale.extract(KeyOf(event))) {
      event.files = made_.insert(std::move(kept))->second;
    } else {
      fresh.push_back(&event);
    }
  }
  // First, so that their names are free again.
  for (const auto& [key, files] : stale) {
    folder_.Remove(files.snapshot);
    folder_.Remove(files.clip);
  }
  for (ReportedEvent* event : fresh) {
    try {
      Make(*event, file);
    } catch (const std::runtime_error& error) {
      file.warnings.push_back(fmt::format("the event at {} lacks its picture or clip: {}",
                                          FormatOffset(event->span.start), error.what()));
    }
    made_.emplace(KeyOf(*event), event->files);
  }
}

}  // namespace eyelid
