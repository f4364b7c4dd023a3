#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "output/report/output_folder.h"
#include "video/media/clip_cutter.h"

namespace eyelid::run {

// Returns a form of the name that is safe in any file system and URL, and still recognisable.
std::string PlainName(const std::string& name);

// Keeps the snapshots and clips of a recording in step with its events, which later frames can
// change.
class EventMedia {
 public:
  struct Location {
    storage::FileResult* file = nullptr;  // The file in which the event starts.
    Time file_start{};
    Time earliest{};  // A lead-in must not reach back over a gap in the recording.
  };

  // The folder must outlive this object.
  EventMedia(bool with_clips, output::OutputFolder& folder)
      : with_clips_(with_clips), folder_(folder) {}

  // Adds one of the recording's files, which begins at `start` on the recording's time line.
  void Append(const std::filesystem::path& video, Time start);
  // Takes ownership of an event's files, which an earlier run or pass made.
  void Adopt(const pipeline::Event& event);

  // Makes the files of every finished event that has none, and removes those of events that no
  // longer exist. A failure to make a file becomes a warning, and the event is kept.
  void Update(std::span<const pipeline::Event> events,
              const std::function<Location(const pipeline::Event&)>& locate);
  // Returns the files that have been made for the event so far.
  [[nodiscard]] pipeline::EventFiles FilesOf(const pipeline::Event& event) const;

 private:
  using Key = std::tuple<Time, Time, Time, bool, bool, float>;
  static Key KeyOf(const pipeline::Event& event);
  void Make(const pipeline::Event& event, const Location& location, pipeline::EventFiles& files);

  bool with_clips_;
  output::OutputFolder& folder_;
  std::optional<video::ClipCutter> cutter_;  // The cutter reads behind the scan's own reader.
  std::map<Key, pipeline::EventFiles> made_;
};

}  // namespace eyelid::run
