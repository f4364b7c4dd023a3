#pragma once

#include <deque>
#include <optional>
#include <span>

#include "pipeline/camera/camera_options.h"
#include "pipeline/camera/preprocessor.h"
#include "pipeline/camera/scheduler.h"
#include "vision/gate/blobs.h"
#include "vision/gate/motion_detector.h"

namespace eyelid::pipeline {

// Runs the camera's gate, or the motion detector in its place, and says when not to trust it.
class GateRunner {
 public:
  explicit GateRunner(const CameraOptions& options);

  // Ignores an update that is no newer than the last one.
  void SetGate(GateUpdate update);
  // A second pass is for what the gate missed, so there even the smallest blobs count.
  void BeginClip(bool second_pass);

  // Each sets the frame's score and fired cells, and returns the gate's part of the FrameState.
  FrameState ScoreFrame(AnalysedFrame& analysed, bool subject_in_view);
  FrameState ScorePicture(AnalysedFrame& analysed, int64_t number);
  // Takes the place of ScoreFrame() for a frame that must be sent, and so is not scored.
  FrameState PassFrame(AnalysedFrame& analysed);
  // If there is neither a network nor a motion detector, marks the changed cells as fired in
  // `state`.
  void FallBackOnChange(AnalysedFrame& analysed, FrameState& state);
  // Removes a picture that held a subject from those against which new pictures are ranked.
  void RemoveFromRanking(int64_t number);

  [[nodiscard]] int version() const { return version_; }
  // Each cell's score in the last scored frame, from 0 to 1. The gate fires above 0.5.
  [[nodiscard]] std::optional<vision::CellScores> Heatmap() const;
  // The last scored frame's blobs that may be inside the zones. Only a learned gate has any.
  [[nodiscard]] std::span<const vision::Blob> blobs() const { return blobs_; }
  // The last scored frame's small blobs that may be inside the zones and are not part of a blob.
  [[nodiscard]] std::span<const vision::Blob> small_blobs() const { return small_blobs_; }
  [[nodiscard]] bool uses_quarters() const { return network_ && gate_.use_quarters; }

 private:
  struct Ranked {
    int64_t number = 0;
    vision::View view;
    float score = 0;
  };

  void Clear(AnalysedFrame& analysed);
  FrameState Score(AnalysedFrame& analysed);
  void DetectMotion(AnalysedFrame& analysed);
  void FindChanges(AnalysedFrame& analysed, const vision::Activations& input);
  void RunNetwork(AnalysedFrame& analysed);
  [[nodiscard]] float MaxScoreNearZones(const vision::CellScores& logits) const;
  void CheckView(const Image& thumbnail);

  GateMode mode_;
  bool safeguards_;
  vision::CellMask zone_mask_;
  int version_ = 0;
  Gate gate_{.fail_open = FailOpenReason::kUntrained};
  std::optional<vision::Network> network_;
  vision::CellMask changed_;  // The cells that had changed in the last scored frame.
  int min_blob_area_px_ = vision::kSubjectAreaPx;
  std::vector<vision::Blob> blobs_;
  std::vector<vision::Blob> small_blobs_;
  vision::CellScores logits_{};
  // A buffer for finding changes when there is no network.
  std::optional<vision::Activations> input_;

  Time next_view_check_{};
  int unfamiliar_checks_ = 0;  // The number of consecutive checks that did not recognise the view.
  std::deque<Ranked> recent_;

  vision::MotionDetector motion_;
  video::Scaler motion_scaler_;
  Image motion_picture_;
};

}  // namespace eyelid::pipeline
