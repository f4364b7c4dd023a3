#pragma once

#include "run/live_hub/backlog_scheduler.h"
#include "run/live_hub/event_sink.h"
#include "run/live_hub/request_queue.h"
#include "vision/track/tracker.h"

namespace eyelid::run {

// A hub's end of the link to one live camera, and all that it knows of that camera.
class CameraSession {
 public:
  // `unsettled` are its events that the journal calls so. The office and the bus must outlive it.
  // Throws std::invalid_argument if the config's zones do not fit the teacher.
  CameraSession(CameraRecord record, std::vector<vision::Zone> config_zones,
                std::span<const LiveEvent> unsettled, const HubContext& context,
                transport::Bus& bus);

  void OnMessage(PackedRequest parcel);
  void OnMessage(CameraStatus status);
  void OnMessage(LastWill /*will*/) { online_ = false; }
  // Throws std::runtime_error if its picture is damaged.
  void OnMessage(Preview preview);
  void OnMessage(const SegmentResponse& footage);
  void SetGate(std::optional<pipeline::Gate> gate, int gates_trained);
  // Call it several times a second.
  void Poll();

  // These steps deal with the backlog's first question. The last is either of Conclude and Decline.
  BacklogScheduler::Action Screen(pipeline::DetectRequest& request);
  vision::TrackChanges Track(const pipeline::DetectRequest& request,
                             std::span<const vision::Finding> findings);
  void Respond(const pipeline::Observation& observation);
  // With no fate, it was damaged or the teacher cannot answer it.
  void Decline(std::optional<BacklogScheduler::Action> fate);
  // In place of those, when the teacher has failed. See Backlog::NoteFailure.
  void OnTeacherFailure(std::optional<bool> teacher_passed);

  // With nothing, the config's. Throws std::invalid_argument, and changes nothing.
  void EditZones(std::optional<std::vector<vision::Zone>> zones);
  // Ends its events for good.
  void EndEvents() { event_sink_.Apply(event_builder_.End()); }
  // Asks the camera for a fresh one too.
  std::optional<Preview> LatestPreview();
  [[nodiscard]] CameraReport Report() const;
  // Each of the last day.
  [[nodiscard]] std::vector<TimeSpan> BlindPeriods() const;
  [[nodiscard]] std::vector<TimeSpan> SleepPeriods() const;

  [[nodiscard]] const CameraRecord& record() const { return record_; }
  [[nodiscard]] const RequestQueue& queue() const { return backlog_; }
  [[nodiscard]] const vision::ZoneFilter& zone_filter() const { return zone_filter_; }
  [[nodiscard]] const CameraStats& stats() const { return tally_; }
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
  [[nodiscard]] TimeSpan Listed() const;
  [[nodiscard]] int64_t StillToCome() const;
  [[nodiscard]] Time Lag() const;
  // Returns since when no answer has been missing.
  Time NoteWatchedUpToFirst();
  void Finish(PackedResponse reply);
  void IssueOrders();
  void AskForFootage();
  void Send(DownlinkMessage letter);
  void Describe();

  CameraRecord record_;
  std::string id_;
  std::vector<vision::Zone> config_zones_;
  const HubContext& context_;
  transport::Bus& bus_;
  Time since_;

  CameraStatus status_;
  bool online_ = false;
  bool was_online_ = false;  // When it was last tended.
  Time heard_{};
  Time skew_{};       // Of its clock.
  Time watching_at_;  // When it was last known to be, or to have questions waiting.
  CameraStats tally_;
  std::optional<Preview> picture_;
  IntervalTimer glimpsing_{1s};

  vision::ZoneFilter zone_filter_;
  bool enrolled_ = false;  // The trainer has said whether there is a gate.
  int gates_trained_ = 0;
  std::string orders_;
  IntervalTimer ordering_{3s};

  RequestQueue backlog_;
  std::optional<Time> reached_;  // The time of the last frame dealt with.
  Time busy_at_{};               // When that was, or footage last came.
  BacklogScheduler scheduler_;
  vision::Tracker tracker_;
  std::optional<Time> last_answer_;  // The time of its frame.
  vision::CellMask subjects_;        // In that frame.
  bool unsettled_ = true;            // As in Triage::Circumstances, or not known.
  EventBuilder event_builder_;
  Occupancy occupancy_;
  EventSink event_sink_;
};

}  // namespace eyelid::run
