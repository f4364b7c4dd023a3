#include "scan/video_scan.h"

#include <algorithm>

#include "events/video_events.h"
#include "media/frame_source.h"

namespace eyelid {

VideoScan::VideoScan(ScanContext& scan, const Input& input, FileResult& file)
    : scan_(scan),
      input_(input),
      file_(file),
      media_(input, scan.results.labels, scan.options.clips, scan.folder) {}

VideoScan::VideoScan(ScanContext& scan, const Input& input, FileResult& file, FirstPass first_pass)
    : VideoScan(scan, input, file) {
  first_pass_ = first_pass.file;
  station_ = first_pass.station;
  media_.Adopt(*first_pass_);
  scan.site.Open(*station_);
  scan.site.hub().Remind(station_->address, first_pass_->log);
}

void VideoScan::Run(VideoReader& reader, Span part, const AfterFrame& after_frame) {
  ScanResults& results = scan_.results;
  const int64_t decoded_before = results.frames_decoded;
  const double decode_before_s = results.decode_s;
  try {
    FrameSource source(reader, scan_.options.camera.fps, part);
    for (bool going = true; going;) {
      const std::optional<Frame> frame = source.Next();
      if (first_pass_ == nullptr) results.frames_decoded = decoded_before + source.frames_decoded();
      results.decode_s = decode_before_s + source.decode_s();
      if (frame) {
        Look(*frame);
      } else if (!file_.scanned.empty()) {
        EndClip();
      }
      going = frame && after_frame(frame->time);
    }
  } catch (const OutputError&) {
    throw;
  } catch (const std::exception& error) {
    file_.failure = error.what();
  }
  if (!file_.scanned.empty()) CloseClip();
  media_.Link(file_);
}

void VideoScan::Look(const Frame& frame) {
  const Time gap = ShortestGap(std::min(file_.frame_rate, scan_.options.camera.fps));
  if (file_.scanned.empty()) {
    if (station_ == nullptr) station_ = &scan_.StationFor(input_, frame, file_);
    BeginClip(frame.time);
  } else if (frame.time - file_.scanned.back().end > gap) {
    EndClip();
    CloseClip();
    BeginClip(frame.time);
  }
  {
    const Stopwatch stopwatch(scan_.results.gate_s);
    station_->camera.value().Look(frame);
  }
  scan_.site.Settle(*station_);
  file_.scanned.back().end = frame.time;
  if (first_pass_ != nullptr) return;
  ++scan_.results.frames_analysed;
  ++station_->result.analysed;
}

void VideoScan::BeginClip(Time time) {
  station_->camera.value().BeginClip(
      file_.name, file_.frame_rate,
      first_pass_ != nullptr ? first_pass_->log : std::span<const Observation>());
  file_.scanned.push_back({.start = time, .end = time});
}

void VideoScan::EndClip() {
  station_->camera.value().EndClip();
  scan_.site.Settle(*station_);
}

void VideoScan::UpdateEvents() {
  const std::vector<Observation> news = scan_.site.hub().TakeLog(station_->address);
  file_.log.insert(file_.log.end(), news.begin(), news.end());
  const auto clip =
      std::ranges::lower_bound(file_.log, file_.scanned.back().start, {}, &Observation::time);
  VideoEvents found = FindVideoEvents({clip, file_.log.end()});
  file_.events.resize(finished_events_);
  for (Event& event : found.events) file_.events.push_back({std::move(event)});
  clip_scenery_ = std::move(found.scenery);
}

void VideoScan::CloseClip() {
  UpdateEvents();
  CameraResult& camera =
      *std::ranges::find(scan_.results.cameras, file_.camera, &CameraResult::name);
  for (const Scenery& thing : clip_scenery_) ListOnce(thing, camera.scenery);
  for (ReportedEvent& event : file_.events) event.open = false;
  finished_events_ = file_.events.size();
}

}  // namespace eyelid
