#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "camera/camera_options.h"
#include "link/messages.h"
#include "media/reel.h"
#include "radio/wake_report.h"

namespace eyelid {

// What live cameras and hubs send each other. docs/remote.md describes the protocol. The values of
// every enum in it are sent.

// How many questions a camera may have on their way.
inline constexpr size_t kWindow = 16;

// A clip begins this long before its event, and ends as long after.
inline constexpr Time kClipMargin = 5s;

// A question, packed for a narrow link.
struct Parcel {
  struct PackedView {
    std::string changes;  // The thumbnail less the background, and the restlessness.
    Cells fired;
  };

  int64_t boot = 0;
  int64_t sequence = 0;
  int64_t after = -1;  // The unanswered question that the hub must take first, if any.
  Time time{};
  Time sent{};
  Time origin{};   // When its source was opened.
  Time stretch{};  // Since when the camera has seen without a break.
  std::string source;
  int64_t frame_number = 0;
  Grounds grounds;
  uint32_t orders = 0;  // The checksum of those that it was chosen under.
  std::string jpeg;
  // The same without loss, which can decide whether the teacher sees a newcomer in the dark. It is
  // neither stored nor sent between machines.
  std::shared_ptr<const Image> exact;
  std::vector<PackedView> views;  // The whole, and then any quarters.
  std::optional<Box> lingering;
  std::vector<Vigil> vigils;
  std::vector<Trail> trails;

  // Of its pictures, which are nearly all of it.
  [[nodiscard]] size_t Bytes() const {
    size_t bytes = jpeg.size();
    for (const PackedView& view : views) bytes += view.changes.size();
    return bytes;
  }
};

enum class CameraState : uint8_t { kBlind, kWatching, kEnded, kAsleep, kOffline };

// Since a camera started.
struct CameraCounts {
  int64_t analysed = 0;
  int64_t dropped = 0;  // Questions for which the spool had no room.
  int64_t stream_bytes = 0;
  int64_t sent_bytes = 0;
  int64_t skipped = 0;  // As in Audit.
  int64_t audits = 0;   // Drawn, whether or not they were answered.
  double usual_checks = 0;
};

struct Status {
  std::string name;
  std::string source;
  int64_t boot = 0;
  int64_t next_sequence = 0;
  Time now{};
  CameraState state = CameraState::kBlind;
  std::string trouble;
  Span seen;  // The latest unbroken stretch.
  GateMode mode = GateMode::kLearned;
  Doubt doubt = Doubt::kUntrained;
  uint32_t orders = 0;
  int64_t waiting = 0;    // Questions with no answer,
  int64_t in_flight = 0;  // and those of them that were sent.
  CameraCounts counts;
  std::optional<WakeReport> wake;  // If it may sleep.
};

// A camera's last will.
struct Farewell {};

struct Glimpse {
  Time time{};
  std::string jpeg;
  std::vector<uint8_t> heat;  // For each cell, from 0 to 255. Empty if there is no gate.
};

struct WantFootage {
  Span span;
  bool first = false;  // The reel must begin with a keyframe, so it may begin earlier.
};

struct Footage {
  Time from{};               // As it was asked for.
  std::optional<Reel> reel;  // Nothing if there is no more.
};

struct Reply {
  int64_t boot = 0;
  int64_t sequence = 0;
  bool taught = false;
  std::vector<Finding> findings;
};

struct Orders {
  struct View {
    std::string jpeg;
  };

  std::optional<Gate> gate;  // Without its views,
  std::vector<View> views;   // which go as JPEG.
  Cells footholds = ~Cells();
};

struct WantGlimpse {};
// The hub has none of the questions that are in flight.
struct Resend {};

using UpLetter = std::variant<Parcel, Status, Farewell, Glimpse, Footage>;
using DownLetter = std::variant<Reply, Orders, WantGlimpse, WantFootage, Resend>;

}  // namespace eyelid
