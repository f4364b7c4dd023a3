#pragma once

#include <atomic>
#include <mutex>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "pipeline/events/audit.h"
#include "pipeline/messages/link.h"
#include "run/live_camera/live_camera_options.h"
#include "run/live_camera/segment_recorder.h"
#include "run/live_camera/spool.h"
#include "transport/bus.h"
#include "video/media/live_stream.h"

namespace eyelid::run {

// A live camera's end of the link. It delivers requests to the hub however long the hub is offline,
// brings back responses and gate updates, and serves previews and segments. Any thread may use it.
class Uplink : public pipeline::Link {
 public:
  static transport::ClientOptions ClientOptionsFor(const LiveCameraConfig& config);

  // The arguments must outlive it. Throws std::runtime_error if its folder cannot be used.
  Uplink(const LiveCameraConfig& config, transport::Bus& bus, const Clock& clock, const Log& log);
  // Saves everything that is still waiting to be written.
  ~Uplink() override;

  void Send(pipeline::DetectRequest request) override;
  void OnTracked(Time time, const vision::TrackChanges& changes) override;
  std::optional<pipeline::ToCamera> Receive() override;

  // Call it many times a second.
  void Poll();

  void OnStreamStart(Time time, const video::StreamInfo& stream_info, Time max_gap);
  // Call this after the camera has processed a frame.
  void OnFrame(const video::Frame& frame, pipeline::FailOpenReason fail_open,
               const std::optional<vision::CellScores>& heatmap,
               const pipeline::AuditCounts& audit);
  // An empty `error` means that the source's file has ended.
  void OnStreamEnd(const std::string& error);
  // Marks the camera as asleep until its next frame or stream error.
  void OnSleep();
  void SetWakeReport(addons::WakeReport report);
  void SetClipError(const std::string& error);
  void AddStreamBytes(size_t bytes) { stream_bytes_ += static_cast<int64_t>(bytes); }
  void Record(const video::Segment::Format& format, video::Segment::Packet packet);

  bool HasGateUpdate();
  [[nodiscard]] uint64_t boot() const { return status_.boot; }

 private:
  void Read(const transport::Message& bus_message);
  void Handle(PackedResponse response);
  void Handle(PreviewRequest /*request*/);
  void Handle(const SegmentRequest& request);
  void Handle(ResendRequest /*request*/) { spool_.Rewind(); }
  void Handle(PackedGateUpdate packed);

  void Save(Time before);
  void Report(Time now);
  void SendRequests();
  void Publish(UplinkMessage message);

  const LiveCameraConfig& config_;
  transport::Bus& bus_;
  const Clock& clock_;
  const Log& log_;
  transport::Topics topics_;
  std::string id_;
  FolderLock folder_;
  std::atomic<int64_t> stream_bytes_ = 0;

  std::mutex mutex_;
  Spool spool_;
  SegmentRecorder recorder_;
  CameraStatus status_;
  CameraStatus reported_;
  IntervalTimer report_timer_;
  IntervalTimer save_timer_;
  std::string stream_error_ = "Connecting.";
  std::string clip_error_;
  std::string disk_error_;
  TimeSpan sleep_period_;
  Time origin_{};
  Time max_gap_{};
  video::Frame latest_frame_;
  // When `latest_frame_` arrived, by the clock rather than its time stamp.
  Time latest_frame_at_{};
  Time last_preview_time_{};
  std::optional<vision::CellScores> heatmap_;

  int64_t session_ = 0;
  bool hub_online_ = false;
  bool status_sent_ = false;  // True if the hub has been sent a status since it came online.
  Time behind_at_{};          // When the hub last had work to catch up on.
  Time answered_at_{};        // When a response last arrived, or none was awaited.
  IntervalTimer error_log_timer_;
  int gate_version_ = 0;
  std::optional<pipeline::GateUpdate> newest_gate_;  // Held until the camera takes it.
  std::map<uint64_t, pipeline::DetectResponse> responses_;
  std::string unsaved_gate_update_;
  std::optional<SegmentRequest> segment_request_;
  std::optional<TimeSpan> served_;  // The span of the last segment request that was served.
  IntervalTimer segment_resend_timer_{30s};
};

}  // namespace eyelid::run
