#pragma once

#include <deque>
#include <optional>
#include <span>

#include "camera/camera_options.h"
#include "camera/policy.h"
#include "camera/sight.h"
#include "gate/blobs.h"
#include "gate/motion_detector.h"

namespace eyelid {

// Runs the camera's gate, or the motion detector in its place, and says when not to trust it.
class Lookout {
 public:
  explicit Lookout(const CameraOptions& options);

  // Ignores a gate no newer than the last.
  void Take(GateUpdate update);
  // A second pass is for what the gate missed, so there even the smallest blobs count.
  void BeginClip(bool second_pass);

  // Each sets the moment's score and fired cells, and returns the gate's part of the situation.
  Situation ExamineFrame(Moment& moment, bool subject_in_view);
  Situation ExaminePicture(Moment& moment, int64_t number);
  // The same for a frame that is sent without being examined.
  Situation PassFrame(Moment& moment);
  // With no gate of any kind, has the situation fire on whatever has changed.
  void FallBackOnChange(Moment& moment, Situation& situation);
  // Takes a picture that held a subject out of those against which others are ranked.
  void Unrank(int64_t number);

  [[nodiscard]] int version() const { return version_; }
  // For the frame last examined, from 0 to 1. The gate fires over a half.
  [[nodiscard]] std::optional<CellScores> Heat() const;
  // Those of that frame, under a learned gate, that may be something inside the zones.
  [[nodiscard]] std::span<const Blob> blobs() const { return blobs_; }
  // The same for its specks, apart from those that belong to a blob.
  [[nodiscard]] std::span<const Blob> specks() const { return specks_; }
  [[nodiscard]] bool fine() const { return network_ && gate_.fine; }

 private:
  struct Ranked {
    int64_t number = 0;
    View view;
    float score = 0;
  };

  void Clear(Moment& moment);
  Situation Examine(Moment& moment);
  void DetectMotion(Moment& moment);
  void FindChanges(Moment& moment, const Activations& input);
  void RunNetwork(Moment& moment);
  [[nodiscard]] float BestWithinReach(const CellScores& logits) const;
  void CheckView(const Image& thumbnail);

  GateMode mode_;
  Cells footholds_;
  int version_ = 0;
  Gate gate_{.doubt = Doubt::kUntrained};
  std::optional<Network> network_;
  Cells changed_;  // In the frame last scored.
  int least_blob_area_px_ = kSubjectAreaPx;
  std::vector<Blob> blobs_;
  std::vector<Blob> specks_;
  CellScores logits_{};
  std::optional<Activations> input_;  // For finding change without a network.

  Time next_view_check_{};
  int strange_checks_ = 0;  // In a row.
  std::deque<Ranked> recent_;

  MotionDetector motion_;
  Scaler motion_scaler_;
  Image motion_picture_;
};

}  // namespace eyelid
