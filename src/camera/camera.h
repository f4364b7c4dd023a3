#pragma once

#include <deque>
#include <optional>
#include <string>

#include "camera/asking.h"
#include "gate/background.h"
#include "gate/input.h"
#include "gate/motion_detector.h"
#include "gate/network.h"
#include "gate/restlessness.h"
#include "link/link.h"
#include "media/frame.h"
#include "track/tracker.h"

namespace eyelid {

// The sensor's loop. It looks at every frame, sends the hub those worth seeing, and takes in
// answers and new gates whenever they come. A frame that it does not send allocates nothing.
class Camera {
 public:
  // `link` must outlive the camera.
  Camera(std::string name, uint64_t boot, const CameraOptions& options, CameraEnd& link);
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;

  // Starts an unbroken stretch of video. The gate carries over; the background and tracks do not.
  // `frame_rate` is its own, which may be below the rate of analysis.
  void BeginClip(std::string source, double frame_rate);
  void Look(const Frame& frame);
  void EndClip();

  // Sends a picture that counts by itself.
  void LookAtStill(std::string source, const Frame& frame);

  // Handles the messages that have come. Returns whether there were any.
  bool Poll();

  // Whether the frame shows the place that this camera last looked at.
  bool Recognises(const Frame& frame);

  // Frames from which audits were drawn, over the camera's life.
  [[nodiscard]] int64_t frames_skipped() const { return frames_skipped_; }

 private:
  struct Moment {
    Frame frame;
    View view;
    float score = 0;  // The gate's highest.
    Cells steady;     // Where the picture has stopped changing.
  };
  struct Pending {
    uint64_t sequence = 0;
    std::shared_ptr<const View> view;  // Null for a still.
    Cells steady;
  };

  void NoteSteadiness();
  void RunGate();
  void Ask(const Moment& moment, const Decision& decision);
  void Handle(const Answer& answer);
  void Handle(GateUpdate update);
  void Absorb(const Pending& asked, const Tracker::Outcome& outcome);

  QuestionId next_id_;
  CameraOptions options_;
  CameraEnd& link_;
  Random random_;
  std::string source_;
  int64_t frames_skipped_ = 0;

  Scaler scaler_;
  Moment now_;
  Moment best_;  // Since the last question; it has no frame if none has fired.
  Image previous_ = BlankThumbnail();
  std::array<Time, kCellCount> last_changed_{};

  Time light_settles_{};
  bool relit_ = false;  // The light has changed since the background was last replaced.
  Background background_;
  Restlessness restlessness_;

  std::optional<Network> network_;
  int gate_version_ = 0;
  Activations input_ = BlankInput();
  MotionDetector motion_;
  Scaler motion_scaler_;
  Image motion_picture_;

  Tracker tracker_;
  Asking asking_;
  std::deque<Pending> pending_;
};

}  // namespace eyelid
