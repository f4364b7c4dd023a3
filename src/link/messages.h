#pragma once

// All that a camera and a hub ever say to each other.

#include <compare>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/sighting.h"
#include "core/view.h"
#include "gate/network.h"

namespace eyelid {

struct QuestionId {
  std::string camera;
  uint64_t boot = 0;  // Differs each time that the camera starts.
  uint64_t sequence = 0;

  bool operator==(const QuestionId&) const = default;
};

// Why a frame was sent.
enum class Reason : uint8_t {
  kUngated,   // `--gate off`.
  kStill,     // A picture, which counts by itself.
  kOpening,   // The start of a clip, where a subject may already be in view.
  kLearning,  // There is no gate yet.
  kFired,     // The gate fired on something that no known subject explains.
  kFaint,     // The same, but weakly.
  kRecheck,   // A visit is going on.
  kClosing,   // To learn whether a visit is over.
  kScenery,   // Something at rest needs another look.
  kAudit,     // Drawn at random from the frames that the gate skipped.
};

struct Question {
  QuestionId id;
  std::string source;  // The file that the frame is from.
  int64_t frame_number = 0;
  Reason reason = Reason::kUngated;
  double probability = 1;  // With which this frame was going to be sent.
  int gate_version = 0;    // Zero before the first gate.
  std::shared_ptr<const Image> picture;
  std::shared_ptr<const View> view;  // Its time, and exactly what the gate saw.
};

struct Answer {
  QuestionId id;
  std::vector<Finding> findings;
  bool failed = false;  // The teacher could not tell, which is not the same as seeing nothing.
};

// What the camera's tracker made of an answer.
struct TrackUpdate {
  QuestionId id;
  TrackChanges changes;
};

struct GateUpdate {
  std::string camera;
  int version = 0;
  GateWeights weights;
};

using ToHub = std::variant<Question, TrackUpdate>;
using ToCamera = std::variant<Answer, GateUpdate>;

}  // namespace eyelid
