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

// A live camera's end of the link. It carries questions to the hub however long that is away,
// brings back answers and gates, and meets the hub's requests. Any thread may use it.
class Uplink : public pipeline::CameraEnd {
 public:
  static transport::ClientOptions ClientOptionsFor(const LiveCameraConfig& plan);

  // The arguments must outlive it. Throws std::runtime_error if its folder cannot be used.
  Uplink(const LiveCameraConfig& plan, transport::Bus& bus, const Clock& clock, const Log& log);
  // Saves whatever waits.
  ~Uplink() override;

  void Send(pipeline::ToHub message) override;
  std::optional<pipeline::ToCamera> Receive() override;

  // Call it many times a second.
  void Poll();

  void OnStreamStart(Time time, const video::StreamInfo& opening, Time longest_gap);
  // After the camera has looked at a frame.
  void OnFrame(const video::Frame& frame, pipeline::FailOpenReason fail_open,
               const std::optional<vision::CellScores>& heat, const pipeline::AuditCounts& audit);
  // With no `trouble`, its file has ended.
  void OnStreamEnd(const std::string& trouble);
  // Until its next frame, or the next trouble.
  void OnSleep();
  void SetWakeReport(addons::WakeReport report);
  void SetClipError(const std::string& trouble);
  void AddStreamBytes(size_t bytes) { stream_bytes_ += static_cast<int64_t>(bytes); }
  void Record(const video::Segment::Format& format, video::Segment::Packet piece);

  bool HasGateUpdate();
  [[nodiscard]] uint64_t boot() const { return status_.boot; }

 private:
  void Read(const transport::Message& post);
  void Handle(PackedResponse reply);
  void Handle(PreviewRequest /*want*/);
  void Handle(const SegmentRequest& want);
  void Handle(ResendRequest /*request*/) { spool_.Rewind(); }
  void Handle(PackedGateUpdate orders);
  void Keep(const pipeline::TrackUpdate& update);
  void Save(Time before);
  void Report(Time now);
  void Dispatch();
  void Publish(UplinkMessage letter);

  const LiveCameraConfig& plan_;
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
  IntervalTimer report_;
  IntervalTimer save_;
  std::string stream_trouble_ = "Connecting.";
  std::string clip_trouble_;
  std::string disk_trouble_;
  TimeSpan nap_;
  Time origin_{};
  Time longest_gap_{};
  video::Frame latest_;
  Time latest_at_{};  // By the clock.
  Time glimpsed_{};
  std::optional<vision::CellScores> heat_;
  std::map<uint64_t, Time> asked_;  // The times of the latest questions.

  int64_t session_ = 0;
  bool hub_online_ = false;
  bool introduced_ = false;  // The hub has been sent a status since it came online.
  Time behind_at_{};         // When the hub last had work to catch up on.
  Time answered_at_{};       // When an answer last came, or none was awaited.
  IntervalTimer complaint_;
  int gate_version_ = 0;
  std::optional<pipeline::GateUpdate> newest_gate_;  // Until the camera takes it.
  std::map<uint64_t, pipeline::DetectResponse> answers_;
  std::string unsaved_orders_;
  std::optional<SegmentRequest> wanted_footage_;
  std::optional<TimeSpan> served_;  // The last request that was met.
  IntervalTimer serving_again_{30s};
};

}  // namespace eyelid::run
