#pragma once

#include <deque>
#include <span>
#include <string>

#include "camera/auditor.h"
#include "camera/blob_tracker.h"
#include "camera/escort.h"
#include "camera/lookout.h"
#include "camera/speck_tracker.h"
#include "camera/stopgap.h"
#include "camera/witness.h"
#include "events/observation.h"
#include "gate/album.h"
#include "link/link.h"
#include "track/tracker.h"

namespace eyelid {

// More than any teacher takes in, so that nothing is lost by shrinking first.
inline constexpr int kLongestPictureSidePx = 1920;

// A picture, which counts by itself.
struct Still {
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
  // `link` must outlive the camera.
  Camera(std::string name, uint64_t boot, const CameraOptions& options, CameraEnd& link);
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
  bool Look(const Frame& frame);
  void EndClip();

  // For a camera whose medium is pictures.
  void LookAtStill(const Still& still, const Frame& frame);

  // Handles the messages that have come. Returns whether there were any.
  bool Poll();

  // What the audits have shown since this was last called.
  Audit TakeAudit() { return auditor_.Take(); }
  // Until the teacher finds something in a frame that skimming passed over.
  [[nodiscard]] bool trusts_skimming() const { return trusts_skimming_; }
  // The place that it last looked at in video, as a thumbnail.
  [[nodiscard]] const Image& background() const { return sight_.background(); }
  // Of the frame last looked at.
  [[nodiscard]] Doubt doubt() const { return doubt_; }
  [[nodiscard]] std::optional<CellScores> Heat() const { return lookout_.Heat(); }
  [[nodiscard]] Testimony Testify() const;

 private:
  struct Pending {
    uint64_t sequence = 0;
    Grounds grounds;
    std::shared_ptr<const Moment> moment;
    std::vector<Trail> trails;
    int64_t still = 0;  // Its number.
  };

  [[nodiscard]] Earlier EarlierAt(const Frame& frame) const;
  [[nodiscard]] Time Lag() const;
  [[nodiscard]] bool Dozes(const Frame& frame) const;
  Situation Examine(const Frame& frame, Time interval);
  [[nodiscard]] bool MustSend(Time interval) const;
  std::optional<Decision> Decide(const Situation& situation);
  void Act(const Situation& situation, std::optional<Decision> decision, int64_t still = 0);
  void Ask(const Moment& moment, const Grounds& grounds, int64_t still = 0);
  void Handle(const Answer& answer);
  void Handle(GateUpdate update) { lookout_.Take(std::move(update)); }
  TrackChanges Follow(const Pending& asked, std::span<const Finding> findings);
  TrackChanges File(const Pending& asked, std::span<const Finding> findings);

  QuestionId next_id_;
  CameraOptions options_;
  CameraEnd& link_;
  Random random_;
  Auditor auditor_;
  std::unique_ptr<Policy> policy_;
  std::optional<Stopgap> stopgap_;       // While answers are overdue.
  std::optional<Time> last_frame_time_;  // In this clip.
  Lookout lookout_;
  Doubt doubt_ = Doubt::kUntrained;
  std::string source_;
  std::string source_before_;  // Of the frames up to `source_changed_`.
  Time source_changed_ = Time::min();
  std::deque<Pending> pending_;

  Moment now_;
  Moment best_;  // Since the last question; it has no frame if none has fired.
  Sight sight_;
  Tracker tracker_;
  Escort escort_;
  BlobTracker blob_tracker_;
  SpeckTracker speck_tracker_;
  Witness witness_;
  std::optional<std::span<const Observation>> first_pass_;

  bool trusts_skimming_ = true;
  bool at_rest_ = false;  // All was quiet when it last looked, and no message has come since.
  Time awake_until_ = Time::min();
  std::optional<Time> asked_dozing_;  // The time of the last such frame.

  Scaler still_scaler_;
  Album album_;
};

}  // namespace eyelid
