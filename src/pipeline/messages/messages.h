#pragma once

// All that a camera and a hub ever say to each other.

#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "vision/gate/network.h"
#include "vision/types/sighting.h"
#include "vision/types/view.h"

namespace eyelid::pipeline {

struct RequestId {
  std::string camera;
  uint64_t boot = 0;  // Differs each time that the camera starts.
  uint64_t sequence = 0;

  bool operator==(const RequestId&) const = default;
};

// Why a frame was sent.
enum class SendReason : uint8_t {
  kUngated,     // Whatever a gate says, as under `--gate off`.
  kUnskipped,   // A picture that the gate would have skipped, had the user allowed that.
  kNeighbour,   // A picture next to one with a subject.
  kClipStart,   // The start of a clip, where a subject may already be in view.
  kLearning,    // The gate is in doubt.
  kFired,       // The gate fired, or a blob moved, where no known subject explains it.
  kWeak,        // The gate fired weakly.
  kRecheck,     // A visit is going on.
  kEndCheck,    // To learn whether a visit is over.
  kScenery,     // Something at rest needs another look.
  kAudit,       // Drawn at random from the frames that the gate skipped.
  kRepeat,      // In a second pass, a frame that was answered in the first.
  kSecondPass,  // In a second pass, one that was skipped in the first.
};

// Why a gate is not trusted to choose alone, so that the camera fails open. The values are stored.
enum class FailOpenReason : uint8_t {
  kNone,
  kUntrained,
  kDamaged,
  kNewView,    // The camera was moved, or the light is unlike any that the gate has learned in.
  kAuditMiss,  // An audit found a miss, and the gate has not been retrained since.
  kLowRecall,  // It does not reach the asked recall on examples that it was not trained on.
};

// How a frame came to be sent.
struct SendDecision {
  SendReason reason = SendReason::kUngated;
  double probability = 1;  // With which it was going to be.
  FailOpenReason fail_open = FailOpenReason::kNone;
  // For a picture, the share of recent ones that the gate scored higher, or zero if it fired.
  // Nothing if there was no gate.
  std::optional<float> rank;
};

// In a crowd, the subjects beyond this many are not followed between answers.
inline constexpr size_t kMaxTrajectories = 24;

struct DetectRequest {
  RequestId id;
  std::string source;  // The file or stream that the frame is from.
  int64_t frame_number = 0;
  SendDecision grounds;
  int gate_version = 0;  // Zero before the first gate.
  std::shared_ptr<const Image> picture;
  std::shared_ptr<const vision::View> view;  // Its time, and exactly what the gate saw.
  std::vector<std::shared_ptr<const vision::View>>
      quarters;  // The same for kQuarters, if they are in use.
  // A small change that has stayed. It is worth a close look before it joins the background.
  std::optional<Box> static_change;
  std::vector<vision::StationaryObject> stationary_objects;
  std::vector<vision::Trajectory>
      trajectories;  // Of the subjects, from earlier answers up to this frame.
};

struct DetectResponse {
  RequestId id;
  std::vector<vision::Finding> findings;
  bool failed = false;  // The teacher could not tell, which is not the same as seeing nothing.
};

// What the camera's tracker made of an answer.
struct TrackUpdate {
  RequestId id;
  vision::TrackChanges changes;
};

// A network, and how a camera is to use it.
struct Gate {
  vision::GateWeights weights;
  float threshold = 0;
  float weak_threshold = 0;   // In video, firing between the two gets a few questions.
  float min_send_share = 0;   // Of pictures to send, the highest scoring, whatever their scores.
  bool use_quarters = false;  // Look at the quarters too.
  FailOpenReason fail_open = FailOpenReason::kNone;
  std::vector<Image> views;  // Thumbnails of what it has learned in. Empty to trust it anywhere.
};

struct GateUpdate {
  std::string camera;
  int version = 0;
  Gate gate;  // With Doubt::kUntrained, it takes away the one that the camera has.
  std::optional<vision::CellMask> zone_mask;  // If the camera's zones have changed.
};

using ToHub = std::variant<DetectRequest, TrackUpdate>;
using ToCamera = std::variant<DetectResponse, GateUpdate>;

}  // namespace eyelid::pipeline
