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

// More than any teacher takes in, so that nothing is lost by shrinking first.
inline constexpr int kLongestPictureSidePx = 1920;

// A picture, which counts by itself.
struct Picture {
  std::string source;
  int64_t number = 0;           // The same each time that the camera is shown it.
  bool beside_subject = false;  // Its neighbour holds one, so it is sent whatever the gate says.
  bool second_pass = false;
};

// The sensor's loop. It looks at every frame, sends the hub those worth seeing, and takes in
// answers and new gates whenever they come. A frame of video that it does not send allocates
// nothing.
class Camera {
 public:
  // `link` must outlive the camera. A `scheduler` replaces the one that the options imply.
  Camera(std::string name, uint64_t boot, const CameraOptions& options, CameraEnd& link,
         std::unique_ptr<Scheduler> scheduler = nullptr);
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;

  // Starts an unbroken stretch of video. The gate carries over; the background and tracks do not.
  // With the log of a first pass over the file, which must outlive the clip, it is a second pass:
  // what was asked is asked again, and what was skipped between visits gets another chance.
  void BeginClip(std::string source, std::optional<std::span<const Observation>> first_pass = {});
  // The clip goes on in another file, with the frames after `last`.
  void ContinueClip(std::string source, Time last,
                    std::optional<std::span<const Observation>> first_pass = {});
  // No frame that it has seen so far will be asked about.
  void DropBestFrame() { best_.frame = {}; }
  // Returns whether the gate saw the frame. It does not see a skimmed one while all is quiet,
  // unless that is asked about all the same, as by an audit.
  bool ProcessFrame(const video::Frame& frame);
  void EndClip();

  // For a camera whose medium is pictures.
  void ProcessPicture(const Picture& still, const video::Frame& frame);

  // Handles the messages that have come. Returns whether there were any.
  bool Poll();

  // What the audits have shown since this was last called.
  AuditCounts TakeAudit() { return auditor_.Take(); }
  // Until the teacher finds something in a frame that skimming passed over.
  [[nodiscard]] bool trusts_skimming() const { return trusts_skimming_; }
  // The place that it last looked at in video, as a thumbnail.
  [[nodiscard]] const Image& background() const { return preprocessor_.background(); }
  // Of the frame last looked at.
  [[nodiscard]] FailOpenReason fail_open() const { return fail_open_; }
  [[nodiscard]] std::optional<vision::CellScores> Heatmap() const { return gate_runner_.Heatmap(); }
  [[nodiscard]] PresenceState Presence() const;

 private:
  struct Pending {
    uint64_t sequence = 0;
    SendDecision grounds;
    std::shared_ptr<const AnalysedFrame> moment;
    std::vector<vision::Trajectory> trajectories;
    int64_t still = 0;  // Its number.
  };

  [[nodiscard]] FirstPassResult EarlierAt(const video::Frame& frame) const;
  [[nodiscard]] Time Lag() const;
  [[nodiscard]] bool CanSkip(const video::Frame& frame) const;
  FrameState Analyse(const video::Frame& frame, Time interval);
  [[nodiscard]] bool MustSend(Time interval) const;
  std::optional<Decision> Decide(const FrameState& state);
  void Act(const FrameState& state, std::optional<Decision> decision, int64_t still = 0);
  void SendRequest(const AnalysedFrame& moment, const SendDecision& grounds, int64_t still = 0);
  void Handle(const DetectResponse& answer);
  void Handle(GateUpdate update) { gate_runner_.SetGate(std::move(update)); }
  vision::TrackChanges TrackInVideo(const Pending& asked,
                                    std::span<const vision::Finding> findings);
  vision::TrackChanges RecordPicture(const Pending& asked,
                                     std::span<const vision::Finding> findings);

  RequestId next_id_;
  CameraOptions options_;
  CameraEnd& link_;
  Random random_;
  Auditor auditor_;
  std::unique_ptr<Scheduler> policy_;
  std::optional<OfflineScheduler> offline_scheduler_;  // While answers are overdue.
  std::optional<Time> last_frame_time_;                // In this clip.
  GateRunner gate_runner_;
  FailOpenReason fail_open_ = FailOpenReason::kUntrained;
  std::string source_;
  std::string source_before_;  // Of the frames up to `source_changed_`.
  Time source_changed_ = Time::min();
  std::deque<Pending> pending_;

  AnalysedFrame now_;
  AnalysedFrame best_;  // Since the last question; it has no frame if none has fired.
  Preprocessor preprocessor_;
  vision::Tracker tracker_;
  InterFrameTracker inter_frame_tracker_;
  BlobTracker blob_tracker_;
  SmallBlobTracker small_blob_tracker_;
  PresenceEstimator presence_;
  std::optional<std::span<const Observation>> first_pass_;

  bool trusts_skimming_ = true;
  bool at_rest_ = false;  // All was quiet when it last looked, and no message has come since.
  Time awake_until_ = Time::min();
  std::optional<Time> asked_dozing_;  // The time of the last such frame.

  video::Scaler still_scaler_;
  vision::ReferenceImages reference_images_;
};

}  // namespace eyelid::pipeline
