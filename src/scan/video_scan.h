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

  // What a first pass made of the file.
  struct FirstPass {
    const FileResult* file = nullptr;
    Site::Station* station = nullptr;
  };

  // The arguments must outlive it.
  VideoScan(ScanContext& scan, const Input& input, FileResult& file);
  // A second pass. Its log has all that the first one's has, and whatever the gate now adds.
  VideoScan(ScanContext& scan, const Input& input, FileResult& file, FirstPass first_pass);

  // Whatever goes wrong with the video becomes the file's failure, and keeps the events before it.
  void Run(VideoReader& reader, Span part, const AfterFrame& after_frame);

  // Reads the events so far from the hub's log.
  void UpdateEvents();
  // Makes the snapshots and clips of those that are over.
  void UpdateMedia() {
    if (scan_.options.snapshots) media_.Update(file_);
  }

  // Null if no frame was read.
  [[nodiscard]] Site::Station* station() const { return station_; }

 private:
  void Look(const Frame& frame);
  void BeginClip(Time time);
  void EndClip();
  void CloseClip();

  ScanContext& scan_;
  const Input& input_;
  FileResult& file_;
  const FileResult* first_pass_ = nullptr;
  EventMedia media_;
  Site::Station* station_ = nullptr;
  size_t finished_events_ = 0;  // The file's first events, from clips that are over.
  std::vector<Scenery> clip_scenery_;
};

}  // namespace eyelid
