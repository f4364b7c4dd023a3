#pragma once

#include <deque>
#include <span>
#include <string>

#include "pipeline/camera/auditor.h"
#include "pipeline/camera/blob_tracker.h"
#include "pipeline/camera/gate_runner.h"
#include "pipeline/camera/inter_frame_tracker.h"
#include "pipeline/camera/offline_scheduler.h"
#include "pipeline/camera/presence.h"
#include "pipeline/camera/small_blob_tracker.h"
#include "pipeline/events/observation.h"
#include "pipeline/messages/link.h"
#include "vision/gate/reference_images.h"
#include "vision/track/tracker.h"

namespace eyelid::pipeline {

// This is larger than any teacher's input, so shrinking a frame to it first loses nothing.
inline constexpr int kMaxPictureSidePx = 1920;

// A photograph, which is analysed by itself and not as a frame of video.
struct Picture {
  std::string source;
  int64_t number = 0;  // An identifier that is the same each time the camera is given this picture.
  // True if a neighbouring picture has a subject, so this one is sent whatever the gate says.
  bool beside_subject = false;
  bool second_pass = false;
};

// The camera's half of the pipeline. It analyses each frame, sends the hub those worth a teacher
// call, and handles responses and gate updates whenever they come. It allocates nothing for a frame
// of video that it does not send.
class Camera {
 public:
  // `link` must outlive the camera. A `scheduler` replaces the one that the options imply.
  Camera(uint64_t boot, const CameraOptions& options, Link& link,
         std::unique_ptr<Scheduler> scheduler = nullptr);
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;

  // Starts an unbroken stretch of video. The gate carries over; the background and tracks do not.
  // Giving the log of a first pass over the file, which must outlive the clip, makes this a second
  // pass: the first pass's requests are repeated, and frames skipped between visits get another
  // chance.
  void BeginClip(std::string source, std::optional<std::span<const Observation>> first_pass = {});
  // Continues the clip in another file, which holds the frames after the time `last`.
  void ContinueClip(std::string source, Time last,
                    std::optional<std::span<const Observation>> first_pass = {});
  // Ensures that no frame seen so far is sent later as the best frame since the last request.
  void DropBestFrame() { best_.frame = {}; }
  // Returns whether the gate saw the frame. While the scene is idle the gate does not see a skimmed
  // frame, unless that frame is to be sent anyway, as for an audit.
  bool ProcessFrame(const video::Frame& frame);
  void EndClip();

  // Takes the place of ProcessFrame() for a camera whose medium is pictures.
  void ProcessPicture(const Picture& picture, const video::Frame& frame);

  // Handles the messages that have come. Returns whether there were any.
  bool Poll();

  // What the audits have shown since this was last called.
  AuditCounts TakeAudit() { return auditor_.Take(); }
  // True until an audit finds a subject in a frame that skimming would have skipped.
  [[nodiscard]] bool trusts_skimming() const { return trusts_skimming_; }
  // The current background of the video, as a thumbnail.
  [[nodiscard]] const Image& background() const { return preprocessor_.background(); }
  // The fail-open reason at the last frame of video that was analysed.
  [[nodiscard]] FailOpenReason fail_open() const { return fail_open_; }
  [[nodiscard]] std::optional<vision::CellScores> Heatmap() const { return gate_runner_.Heatmap(); }
  [[nodiscard]] PresenceState Presence() const;

 private:
  struct Pending {
    uint64_t sequence = 0;
    SendDecision send_decision;
    std::shared_ptr<const AnalysedFrame> analysed;
    std::vector<vision::Trajectory> trajectories;
    int64_t picture_number = 0;  // Picture::number, or zero in video.
  };

  [[nodiscard]] FirstPassResult FirstPassResultAt(const video::Frame& frame) const;
  [[nodiscard]] Time Lag() const;
  [[nodiscard]] bool CanSkip(const video::Frame& frame) const;
  FrameState Analyse(const video::Frame& frame, Time interval);
  [[nodiscard]] bool MustSend(Time interval) const;
  std::optional<Decision> Decide(const FrameState& state);
  void SendIfDecided(const FrameState& state, std::optional<Decision> decision,
                     int64_t picture_number = 0);
  void SendRequest(const AnalysedFrame& analysed, const SendDecision& send_decision,
                   int64_t picture_number = 0);
  void Handle(const DetectResponse& response);
  void Handle(GateUpdate update) { gate_runner_.SetGate(std::move(update)); }
  vision::TrackChanges TrackInVideo(const Pending& pending,
                                    std::span<const vision::Finding> findings);
  vision::TrackChanges RecordPicture(const Pending& pending,
                                     std::span<const vision::Finding> findings);

  RequestId next_id_;
  CameraOptions options_;
  Link& link_;
  Random random_;
  Auditor auditor_;
  std::unique_ptr<Scheduler> scheduler_;
  std::optional<OfflineScheduler> offline_scheduler_;  // Present while responses are overdue.
  std::optional<Time> last_frame_time_;                // The time of this clip's latest frame.
  GateRunner gate_runner_;
  FailOpenReason fail_open_ = FailOpenReason::kUntrained;
  std::string source_;
  std::string previous_source_;  // The source of the frames up to `source_changed_`.
  Time source_changed_ = Time::min();
  std::deque<Pending> pending_;

  AnalysedFrame now_;
  // The highest-scoring frame since the last request. Its `frame` is empty if none has fired.
  AnalysedFrame best_;
  Preprocessor preprocessor_;
  vision::Tracker tracker_;
  InterFrameTracker inter_frame_tracker_;
  BlobTracker blob_tracker_;
  SmallBlobTracker small_blob_tracker_;
  PresenceEstimator presence_;
  std::optional<std::span<const Observation>> first_pass_;

  bool trusts_skimming_ = true;
  bool idle_ = false;  // True if the last analysed frame was quiet and no message has come since.
  Time awake_until_ = Time::min();
  // The time of the last frame that was sent although skimming would have skipped it.
  std::optional<Time> last_skimmed_request_;

  video::Scaler picture_scaler_;
  vision::ReferenceImages reference_images_;
};

}  // namespace eyelid::pipeline
