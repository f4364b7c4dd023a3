#pragma once

// The messages that a camera and a hub exchange.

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
  uint64_t boot = 0;  // A number that differs each time the camera starts.
  uint64_t sequence = 0;

  bool operator==(const RequestId&) const = default;
};

// Why a frame was sent.
enum class SendReason : uint8_t {
  kUngated,     // The frame is sent whatever a gate says, as under `--gate off`.
  kUnskipped,   // A picture that the gate would have skipped, had the user allowed that.
  kNeighbour,   // A picture next to one with a subject.
  kClipStart,   // The start of a clip, where a subject may already be in view.
  kLearning,    // The camera is failing open.
  kFired,       // The gate fired, or a blob moved, where no known subject explains it.
  kWeak,        // The gate fired weakly.
  kRecheck,     // A visit is going on.
  kEndCheck,    // A check on whether a visit is over.
  kScenery,     // Something stationary needs another detection.
  kAudit,       // A frame drawn at random from those that the gate skipped.
  kRepeat,      // In a second pass, a frame that has a response from the first.
  kSecondPass,  // In a second pass, a frame that was skipped in the first.
};

// Why a gate is not trusted to choose alone, so that the camera fails open. The values are stored.
enum class FailOpenReason : uint8_t {
  kNone,
  kUntrained,
  kDamaged,
  kNewView,    // The camera was moved, or the light is unlike any that the gate has learned in.
  kAuditMiss,  // An audit found a miss, and the gate has not been retrained since.
  kLowRecall,  // The gate does not reach the target recall on held-out examples.
};

// How a frame came to be sent.
struct SendDecision {
  SendReason reason = SendReason::kUngated;
  double probability = 1;  // The probability with which the frame was chosen.
  FailOpenReason fail_open = FailOpenReason::kNone;
  // For a picture, the share of recent pictures that the gate scored higher, or zero if it fired.
  // It is empty if there was no gate.
  std::optional<float> rank;
};

// In a crowd, the subjects beyond this many are not tracked between responses.
inline constexpr size_t kMaxTrajectories = 24;

struct DetectRequest {
  RequestId id;
  std::string source;  // The file or stream that the frame is from.
  int64_t frame_number = 0;
  SendDecision send_decision;
  int gate_version = 0;  // Zero before the first gate.
  std::shared_ptr<const Image> picture;
  std::shared_ptr<const vision::View> view;  // The frame's time, and exactly what the gate saw.
  // What the gate saw of each of kQuarters, if they are in use.
  std::vector<std::shared_ptr<const vision::View>> quarters;
  // A small change that has stayed. The teacher should check an enlarged crop of it before it joins
  // the background.
  std::optional<Box> static_change;
  std::vector<vision::StationaryObject> stationary_objects;
  // The subjects' trajectories, from earlier responses up to this frame.
  std::vector<vision::Trajectory> trajectories;
};

struct DetectResponse {
  RequestId id;
  std::vector<vision::Finding> findings;
  bool failed = false;  // True if the teacher failed, which is not the same as finding nothing.
};

// A network, and how a camera is to use it.
struct Gate {
  vision::GateWeights weights;
  float threshold = 0;
  // In video, a score between this and `threshold` is weak firing, which gets only a few requests.
  float weak_threshold = 0;
  // The share of pictures to send, the highest scoring first, whatever their scores.
  float min_send_share = 0;
  bool use_quarters = false;  // If true, the gate also runs on each quarter of the frame.
  FailOpenReason fail_open = FailOpenReason::kNone;
  // Thumbnails of the views that the gate was trained in. If empty, it is trusted in any view.
  std::vector<Image> views;
};

struct GateUpdate {
  int version = 0;
  Gate gate;  // A gate with FailOpenReason::kUntrained takes away the one that the camera has.
  std::optional<vision::CellMask> zone_mask;  // Present if the camera's zones have changed.
};

using ToCamera = std::variant<DetectResponse, GateUpdate>;

}  // namespace eyelid::pipeline
