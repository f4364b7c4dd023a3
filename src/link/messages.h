#pragma once

// All that a camera and a hub ever say to each other.

#include <compare>
#include <memory>
#include <optional>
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
  kUngated,     // Whatever a gate says, as under `--gate off`.
  kUnskipped,   // A picture that the gate would have skipped, had the user allowed that.
  kNeighbour,   // A picture next to one with a subject.
  kOpening,     // The start of a clip, where a subject may already be in view.
  kLearning,    // The gate is in doubt.
  kFired,       // The gate fired, or a blob moved, where no known subject explains it.
  kFaint,       // The gate fired weakly.
  kRecheck,     // A visit is going on.
  kClosing,     // To learn whether a visit is over.
  kScenery,     // Something at rest needs another look.
  kAudit,       // Drawn at random from the frames that the gate skipped.
  kRepeat,      // In a second pass, a frame that was answered in the first.
  kSecondPass,  // In a second pass, one that was skipped in the first.
};

// Of the published method: every frame is sent, or those that the gate passes.
enum class Phase : uint8_t { kTraining, kExecution };

// Why a gate is not trusted to choose alone, so that the camera fails open. The values are stored.
enum class Doubt : uint8_t {
  kNone,
  kUntrained,
  kDamaged,
  kNewView,     // The camera was moved, or the light is unlike any that the gate has learned in.
  kMissed,      // An audit found a miss, and the gate has not been retrained since.
  kFallsShort,  // It does not reach the asked recall on examples that it was not trained on.
};

// How a frame came to be sent.
struct Grounds {
  Reason reason = Reason::kUngated;
  double probability = 1;  // With which it was going to be.
  Doubt doubt = Doubt::kNone;
  // For a picture, the share of recent ones that the gate scored higher, or zero if it fired.
  // Nothing if there was no gate.
  std::optional<float> rank;
};

// In a crowd, the subjects beyond this many are not followed between answers.
inline constexpr size_t kMostTrails = 24;

struct Question {
  QuestionId id;
  std::string source;  // The file or stream that the frame is from.
  int64_t frame_number = 0;
  Grounds grounds;
  int gate_version = 0;  // Zero before the first gate.
  std::shared_ptr<const Image> picture;
  std::shared_ptr<const View> view;                   // Its time, and exactly what the gate saw.
  std::vector<std::shared_ptr<const View>> quarters;  // The same for kQuarters, if they are in use.
  // A small change that has stayed. It is worth a close look before it joins the background.
  std::optional<Box> lingering;
  std::vector<Vigil> vigils;
  std::vector<Trail> trails;  // Of the subjects, from earlier answers up to this frame.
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

// In the published method, the camera's word that a phase is over and the hub should train.
struct PhaseEnd {
  std::string camera;
  Phase phase = Phase::kTraining;
};

// A network, and how a camera is to use it.
struct Gate {
  GateWeights weights;
  float threshold = 0;
  float faint_threshold = 0;  // In video, firing between the two gets a few questions.
  float least_share = 0;      // Of pictures to send, the highest scoring, whatever their scores.
  bool fine = false;          // Look at the quarters too.
  Doubt doubt = Doubt::kNone;
  std::vector<Image> views;  // Thumbnails of what it has learned in. Empty to trust it anywhere.
};

struct GateUpdate {
  std::string camera;
  int version = 0;
  Gate gate;  // With Doubt::kUntrained, it takes away the one that the camera has.
  std::optional<Cells> footholds;  // If the camera's zones have changed.
};

using ToHub = std::variant<Question, TrackUpdate, PhaseEnd>;
using ToCamera = std::variant<Answer, GateUpdate>;

}  // namespace eyelid
