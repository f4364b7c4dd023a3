#pragma once

#include "pipeline/hub/analyser.h"
#include "run/live_hub/backlog_scheduler.h"
#include "run/live_hub/event_sink.h"
#include "run/live_hub/request_queue.h"

namespace eyelid::run {

// A hub's end of the link to one live camera, and all that it knows of that camera.
class CameraSession {
 public:
  // `pending_events` are the camera's events from storage::HubStore::Pending(). The context and the
  // bus must outlive it. Throws std::invalid_argument if the config's zones do not fit the teacher.
  CameraSession(storage::CameraRecord record, std::vector<vision::Zone> config_zones,
                std::span<const pipeline::Event> pending_events, const HubContext& context,
                transport::Bus& bus);

  void OnMessage(PackedRequest request);
  void OnMessage(CameraStatus status);
  void OnMessage(LastWill /*will*/) { online_ = false; }
  // Throws std::runtime_error if the preview's picture is damaged.
  void OnMessage(Preview preview);
  void OnMessage(const SegmentResponse& response);
  void SetGate(std::optional<pipeline::Gate> gate, int gates_trained);
  // Call it several times a second.
  void Poll();

  // These steps handle the first request in the queue. The last step is either Respond or Decline.
  BacklogScheduler::Action Screen(pipeline::DetectRequest& request);
  // Tracks the findings, updates the events, and answers the camera. Returns the observation.
  pipeline::Observation Respond(const pipeline::DetectRequest& request,
                                std::vector<vision::Finding> findings);
  // An empty `action` means that the request was damaged or that the teacher cannot answer it.
  void Decline(std::optional<BacklogScheduler::Action> action);
  // Call this in place of Respond or Decline when the teacher has failed. See
  // RequestQueue::OnTeacherFailure.
  void OnTeacherFailure(std::optional<bool> teacher_passed);

  // Passing nothing restores the config's zones. Throws std::invalid_argument, in which case
  // nothing changes.
  void EditZones(std::optional<std::vector<vision::Zone>> zones);
  // Ends the camera's events for good.
  void EndEvents() { event_sink_.Apply(analyser_.events().End()); }
  // Returns the latest preview, and asks the camera for a fresh one.
  std::optional<Preview> LatestPreview();
  [[nodiscard]] CameraReport Report() const;
  // Both lists cover the last 24 hours.
  [[nodiscard]] std::vector<TimeSpan> BlindPeriods() const;
  [[nodiscard]] std::vector<TimeSpan> SleepPeriods() const;

  [[nodiscard]] const storage::CameraRecord& record() const { return record_; }
  [[nodiscard]] const RequestQueue& queue() const { return queue_; }
  [[nodiscard]] const pipeline::Detector& detector() const { return analyser_.detector(); }
  [[nodiscard]] const CameraStats& stats() const { return stats_; }
  [[nodiscard]] bool learns() const { return status_.mode == pipeline::GateMode::kLearned; }
  [[nodiscard]] bool online() const { return online_; }
  EventSink& event_sink() { return event_sink_; }

 private:
  [[nodiscard]] const std::vector<vision::Zone>& zones() const {
    return record_.edit ? record_.edit->zones : config_zones_;
  }
  [[nodiscard]] CameraState state() const {
    return online_ ? status_.state : CameraState::kOffline;
  }
  [[nodiscard]] std::string Error() const;
  [[nodiscard]] TimeSpan ReportedPeriod() const;
  [[nodiscard]] int64_t UnansweredCount() const;
  [[nodiscard]] Time Lag() const;
  // Records the camera as watched up to the first queued request. Returns the time since which no
  // response has been missing.
  Time RecordWatchedTime();
  void Finish(PackedResponse response);
  void SendGateUpdate();
  void RequestSegment();
  void Send(DownlinkMessage message);
  void PublishState();

  storage::CameraRecord record_;
  std::string id_;
  std::vector<vision::Zone> config_zones_;
  const HubContext& context_;
  transport::Bus& bus_;
  Time since_;

  CameraStatus status_;
  bool online_ = false;
  bool was_online_ = false;  // The value of `online_` at the last Poll().
  Time last_message_at_{};
  Time skew_{};       // The camera's clock minus the hub's.
  Time watching_at_;  // When the camera was last known to be watching, or to have requests waiting.
  CameraStats stats_;
  std::optional<Preview> preview_;
  IntervalTimer preview_timer_{1s};

  bool gate_loaded_ = false;  // True once the trainer has said whether there is a gate.
  int gates_trained_ = 0;
  std::string gate_update_;
  IntervalTimer gate_resend_timer_{3s};

  RequestQueue queue_;
  std::optional<Time> reached_;  // The time of the last frame that was handled.
  Time busy_at_{};               // When a request was last handled, or a segment last arrived.
  BacklogScheduler scheduler_;
  pipeline::Analyser analyser_;
  std::optional<Time> last_answered_;  // The time of the last answered frame.
  vision::CellMask subjects_;          // The subjects' cells in that frame.
  bool unsettled_ = true;  // As in BacklogScheduler::Context, and also true while it is not known.

  Occupancy occupancy_;
  EventSink event_sink_;
};

}  // namespace eyelid::run
