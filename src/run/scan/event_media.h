#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "output/report/output_folder.h"
#include "video/media/clip_cutter.h"

namespace eyelid::run {

// A name that is safe in any file system and URL, and still recognisable.
std::string PlainName(const std::string& name);

// Keeps the snapshots and clips of a recording in step with its events, which hindsight can change.
class EventMedia {
 public:
  struct Location {
    storage::FileResult* file = nullptr;  // In which an event starts.
    Time file_start{};
    Time earliest{};  // A lead-in must not reach back over a gap in the recording.
  };

  // The arguments must outlive it.
  EventMedia(const std::vector<vision::Label>& labels, bool with_clips,
             output::OutputFolder& folder)
      : labels_(labels), with_clips_(with_clips), folder_(folder) {}

  // Adds one of the recording's files, which begins at that time.
  void Append(const std::filesystem::path& video, Time start);
  // Takes charge of an event's files, which another made.
  void Adopt(const storage::ReportedEvent& event);

  // Makes the files of every event that is over and has none, and removes those of events that are
  // no more. What cannot be made becomes a warning, and loses no event.
  void Update(std::span<const storage::ReportedEvent> events,
              const std::function<Location(const pipeline::Event&)>& locate);
  // Those that are made.
  [[nodiscard]] storage::EventFiles FilesOf(const pipeline::Event& event) const;

 private:
  using Key = std::tuple<Time, Time, Time, bool, bool, float>;
  static Key KeyOf(const pipeline::Event& event);
  void Make(const pipeline::Event& event, const Location& place, storage::EventFiles& files);

  const std::vector<vision::Label>& labels_;
  bool with_clips_;
  output::OutputFolder& folder_;
  std::optional<video::ClipCutter> cutter_;  // It trails the scan's own reader.
  std::map<Key, storage::EventFiles> made_;
};

}  // namespace eyelid::run
