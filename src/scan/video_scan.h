#pragma once

#include <functional>

#include "media/video_reader.h"
#include "scan/event_media.h"
#include "scan/scan_context.h"

namespace eyelid {

// Takes one video through a camera, and keeps its file's results up to date.
class VideoScan {
 public:
  // Called after each frame. Returns whether to go on.
  using AfterFrame = std::function<bool(Time position)>;

  // The arguments must outlive it.
  VideoScan(ScanContext& scan, const Input& input, FileResult& file);

  // Whatever goes wrong with the video becomes the file's failure, and keeps the events before it.
  void Run(VideoReader& reader, Span part, const AfterFrame& after_frame);

  // Reads the events so far from the hub's log.
  void UpdateEvents();
  // Makes the snapshots and clips of those that are over.
  void UpdateMedia() { media_.Update(file_); }

 private:
  void Look(const Frame& frame);
  void BeginClip(Time time);
  void EndClip();
  void CloseClip();

  ScanContext& scan_;
  FileResult& file_;
  EventMedia media_;
  Site::Station* station_ = nullptr;
  size_t finished_events_ = 0;  // The file's first events, from clips that are over.
  std::vector<Scenery> clip_scenery_;
};

}  // namespace eyelid
