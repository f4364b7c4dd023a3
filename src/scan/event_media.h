#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "media/clip_cutter.h"
#include "media/video_reader.h"
#include "report/output_folder.h"
#include "scan/inputs.h"

namespace eyelid {

// A name that is safe in any file system and URL, and still recognisable.
std::string PlainName(const std::string& name);

// Keeps the snapshots and clips of one video in step with its events, which hindsight can change.
class EventMedia {
 public:
  // The arguments must outlive it.
  EventMedia(const Input& video, const std::vector<Label>& labels, bool with_clips,
             OutputFolder& folder);

  // Fills in the files of every event that is over, making those that are new, and removes those
  // of events that are no more. What cannot be made becomes a warning, and loses no event.
  void Update(FileResult& file);
  // Takes charge of the files of these events, which another made.
  void Adopt(const FileResult& file);
  // Only fills in the files that are already made.
  void Link(FileResult& file) const;

 private:
  using Key = std::tuple<Time, Time, Time, bool, bool>;
  static Key KeyOf(const Event& event);
  void Make(ReportedEvent& event, const FileResult& file);

  const Input& video_;
  const std::vector<Label>& labels_;
  bool with_clips_;
  OutputFolder& folder_;
  // They trail the scan's own reader, and are opened at the first event.
  std::optional<VideoReader> frames_;
  std::optional<ClipCutter> cutter_;
  std::multimap<Key, EventFiles> made_;
};

}  // namespace eyelid
