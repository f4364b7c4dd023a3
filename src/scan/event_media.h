#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "media/clip_cutter.h"
#include "report/output_folder.h"

namespace eyelid {

// A name that is safe in any file system and URL, and still recognisable.
std::string PlainName(const std::string& name);

// Keeps the snapshots and clips of a recording in step with its events, which hindsight can change.
class EventMedia {
 public:
  struct Whereabouts {
    FileResult* file = nullptr;  // In which an event starts.
    Time file_start{};
    Time earliest{};  // A lead-in must not reach back over a gap in the recording.
  };

  // The arguments must outlive it.
  EventMedia(const std::vector<Label>& labels, bool with_clips, OutputFolder& folder)
      : labels_(labels), with_clips_(with_clips), folder_(folder) {}

  // Adds one of the recording's files, which begins at that time.
  void Append(const std::filesystem::path& video, Time start);
  // Takes charge of an event's files, which another made.
  void Adopt(const ReportedEvent& event);

  // Makes the files of every event that is over and has none, and removes those of events that are
  // no more. What cannot be made becomes a warning, and loses no event.
  void Update(std::span<const ReportedEvent> events,
              const std::function<Whereabouts(const Event&)>& locate);
  // Those that are made.
  [[nodiscard]] EventFiles FilesOf(const Event& event) const;

 private:
  using Key = std::tuple<Time, Time, Time, bool, bool, float>;
  static Key KeyOf(const Event& event);
  void Make(const Event& event, const Whereabouts& place, EventFiles& files);

  const std::vector<Label>& labels_;
  bool with_clips_;
  OutputFolder& folder_;
  std::optional<ClipCutter> cutter_;  // It trails the scan's own reader.
  std::map<Key, EventFiles> made_;
};

}  // namespace eyelid
