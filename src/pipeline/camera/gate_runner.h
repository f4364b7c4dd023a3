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

  // Ignores a gate no newer than the last.
  void SetGate(GateUpdate update);
  // A second pass is for what the gate missed, so there even the smallest blobs count.
  void BeginClip(bool second_pass);

  // Each sets the moment's score and fired cells, and returns the gate's part of the situation.
  FrameState ScoreFrame(AnalysedFrame& moment, bool subject_in_view);
  FrameState ScorePicture(AnalysedFrame& moment, int64_t number);
  // The same for a frame that is sent without being examined.
  FrameState PassFrame(AnalysedFrame& moment);
  // With no gate of any kind, has the situation fire on whatever has changed.
  void FallBackOnChange(AnalysedFrame& moment, FrameState& state);
  // Takes a picture that held a subject out of those against which others are ranked.
  void RemoveFromRanking(int64_t number);

  [[nodiscard]] int version() const { return version_; }
  // For the frame last examined, from 0 to 1. The gate fires over a half.
  [[nodiscard]] std::optional<vision::CellScores> Heatmap() const;
  // Those of that frame, under a learned gate, that may be something inside the zones.
  [[nodiscard]] std::span<const vision::Blob> blobs() const { return blobs_; }
  // The same for its specks, apart from those that belong to a blob.
  [[nodiscard]] std::span<const vision::Blob> small_blobs() const { return specks_; }
  [[nodiscard]] bool uses_quarters() const { return network_ && gate_.use_quarters; }

 private:
  struct Ranked {
    int64_t number = 0;
    vision::View view;
    float score = 0;
  };

  void Clear(AnalysedFrame& moment);
  FrameState Score(AnalysedFrame& moment);
  void DetectMotion(AnalysedFrame& moment);
  void FindChanges(AnalysedFrame& moment, const vision::Activations& input);
  void RunNetwork(AnalysedFrame& moment);
  [[nodiscard]] float BestWithinReach(const vision::CellScores& logits) const;
  void CheckView(const Image& thumbnail);

  GateMode mode_;
  bool safeguards_;
  vision::CellMask zone_mask_;
  int version_ = 0;
  Gate gate_{.fail_open = FailOpenReason::kUntrained};
  std::optional<vision::Network> network_;
  vision::CellMask changed_;  // In the frame last scored.
  int min_blob_area_px_ = vision::kSubjectAreaPx;
  std::vector<vision::Blob> blobs_;
  std::vector<vision::Blob> specks_;
  vision::CellScores logits_{};
  std::optional<vision::Activations> input_;  // For finding change without a network.

  Time next_view_check_{};
  int strange_checks_ = 0;  // In a row.
  std::deque<Ranked> recent_;

  vision::MotionDetector motion_;
  video::Scaler motion_scaler_;
  Image motion_picture_;
};

}  // namespace eyelid::pipeline
