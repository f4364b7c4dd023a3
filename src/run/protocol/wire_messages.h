#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "addons/radio/wake_report.h"
#include "pipeline/camera/camera_options.h"
#include "pipeline/messages/messages.h"
#include "video/media/segment.h"

namespace eyelid::run {

// What live cameras and hubs send each other. docs/remote.md describes the protocol. The values of
// every enum in it are sent.

// How many questions a camera may have on their way.
inline constexpr size_t kMaxInFlight = 16;

// A clip begins this long before its event, and ends as long after.
inline constexpr Time kClipMargin = 5s;

// A question, packed for a narrow link.
struct PackedRequest {
  struct PackedView {
    std::string changes;  // The thumbnail less the background, and the restlessness.
    vision::CellMask fired;
  };

  int64_t boot = 0;
  int64_t sequence = 0;
  int64_t after = -1;  // The unanswered question that the hub must take first, if any.
  Time time{};
  Time sent{};
  Time origin{};            // When its source was opened.
  Time continuous_since{};  // Since when the camera has seen without a break.
  std::string source;
  int64_t frame_number = 0;
  pipeline::SendDecision grounds;
  uint32_t gate_checksum = 0;  // The checksum of those that it was chosen under.
  std::string jpeg;
  // The same without loss, which can decide whether the teacher sees a newcomer in the dark. It is
  // neither stored nor sent between machines.
  std::shared_ptr<const Image> lossless;
  std::vector<PackedView> views;  // The whole, and then any quarters.
  std::optional<Box> static_change;
  std::vector<vision::StationaryObject> stationary_objects;
  std::vector<vision::Trajectory> trajectories;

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

struct CameraStatus {
  std::string name;
  std::string source;
  int64_t boot = 0;
  int64_t next_sequence = 0;
  Time now{};
  CameraState state = CameraState::kBlind;
  std::string error;
  TimeSpan seen;  // The latest unbroken stretch.
  pipeline::GateMode mode = pipeline::GateMode::kLearned;
  pipeline::FailOpenReason fail_open = pipeline::FailOpenReason::kUntrained;
  uint32_t gate_checksum = 0;
  int64_t waiting = 0;    // Questions with no answer,
  int64_t in_flight = 0;  // and those of them that were sent.
  CameraCounts counts;
  std::optional<addons::WakeReport> wake;  // If it may sleep.
};

// A camera's last will.
struct LastWill {};

struct Preview {
  Time time{};
  std::string jpeg;
  std::vector<uint8_t> heatmap;  // For each cell, from 0 to 255. Empty if there is no gate.
};

struct SegmentRequest {
  TimeSpan span;
  bool first = false;  // The reel must begin with a keyframe, so it may begin earlier.
};

struct SegmentResponse {
  Time from{};                            // As it was asked for.
  std::optional<video::Segment> segment;  // Nothing if there is no more.
};

struct PackedResponse {
  int64_t boot = 0;
  int64_t sequence = 0;
  bool answered = false;
  std::vector<vision::Finding> findings;
};

struct PackedGateUpdate {
  struct View {
    std::string jpeg;
  };

  std::optional<pipeline::Gate> gate;  // Without its views,
  std::vector<View> views;             // which go as JPEG.
  vision::CellMask zone_mask = ~vision::CellMask();
};

struct PreviewRequest {};
// The hub has none of the questions that are in flight.
struct ResendRequest {};

using UplinkMessage = std::variant<PackedRequest, CameraStatus, LastWill, Preview, SegmentResponse>;
using DownlinkMessage =
    std::variant<PackedResponse, PackedGateUpdate, PreviewRequest, SegmentRequest, ResendRequest>;

}  // namespace eyelid::run
