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

// These are the messages that live cameras and hubs send each other. docs/remote.md describes the
// protocol. Enums are sent as numbers, so their values are part of it.

// The most requests that a camera may have sent without a response.
inline constexpr size_t kMaxInFlight = 16;

// A DetectRequest, packed for a slow link.
struct PackedRequest {
  struct PackedView {
    std::string changes;  // The thumbnail minus the background, and the temporal noise.
    vision::CellMask fired;
  };

  int64_t boot = 0;
  int64_t sequence = 0;
  int64_t after = -1;  // The unanswered request that the hub must take first, or -1.
  Time time{};
  Time sent{};
  Time origin{};            // When the camera's source was opened.
  Time continuous_since{};  // The start of the camera's current unbroken video.
  std::string source;
  int64_t frame_number = 0;
  pipeline::SendDecision send_decision;
  uint32_t gate_checksum = 0;  // The checksum of the gate update that the camera was using.
  std::string jpeg;
  // The same picture without JPEG loss, which can decide whether the teacher sees a new subject in
  // the dark. It is neither stored nor sent between machines.
  std::shared_ptr<const Image> lossless;
  std::vector<PackedView> views;  // The whole frame, followed by any quarters.
  std::optional<Box> static_change;
  std::vector<vision::StationaryObject> stationary_objects;
  std::vector<vision::Trajectory> trajectories;

  // Returns the size of the compressed pictures, which make up nearly all of the request.
  [[nodiscard]] size_t Bytes() const {
    size_t bytes = jpeg.size();
    for (const PackedView& view : views) bytes += view.changes.size();
    return bytes;
  }
};

enum class CameraState : uint8_t { kBlind, kWatching, kEnded, kAsleep, kOffline };

// Totals since the camera started.
struct CameraCounts {
  int64_t analysed = 0;
  int64_t dropped = 0;  // Requests for which the spool had no room.
  int64_t stream_bytes = 0;
  int64_t sent_bytes = 0;
  int64_t skipped = 0;  // Skipped frames, as in pipeline::AuditCounts.
  int64_t audits = 0;   // Audits that were drawn, whether or not they were answered.
  double base_rate_checks = 0;
};

struct CameraStatus {
  std::string name;
  std::string source;
  int64_t boot = 0;
  int64_t next_sequence = 0;
  Time now{};
  CameraState state = CameraState::kBlind;
  std::string error;
  TimeSpan seen;  // The latest span of unbroken video.
  pipeline::GateMode mode = pipeline::GateMode::kLearned;
  pipeline::FailOpenReason fail_open = pipeline::FailOpenReason::kUntrained;
  uint32_t gate_checksum = 0;
  int64_t waiting = 0;    // Requests that have no response yet.
  int64_t in_flight = 0;  // The waiting requests that have been sent.
  CameraCounts counts;
  std::optional<addons::WakeReport> wake;  // Set only if the camera may sleep.
};

// The broker sends this for a camera whose connection is lost.
struct LastWill {};

struct Preview {
  Time time{};
  std::string jpeg;
  std::vector<uint8_t> heatmap;  // A level from 0 to 255 for each cell. Empty if there is no gate.
};

struct SegmentRequest {
  TimeSpan span;
  // If true, the segment must begin with a keyframe, so it may begin before `span`.
  bool first = false;
};

struct SegmentResponse {
  Time from{};                            // The start of the requested span.
  std::optional<video::Segment> segment;  // Empty if there is no more footage.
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

  std::optional<pipeline::Gate> gate;  // The gate, without its views.
  std::vector<View> views;             // The gate's views, as JPEG.
  vision::CellMask zone_mask = ~vision::CellMask();
};

struct PreviewRequest {};
// Tells a camera that the hub has none of the requests that are in flight.
struct ResendRequest {};

using UplinkMessage = std::variant<PackedRequest, CameraStatus, LastWill, Preview, SegmentResponse>;
using DownlinkMessage =
    std::variant<PackedResponse, PackedGateUpdate, PreviewRequest, SegmentRequest, ResendRequest>;

}  // namespace eyelid::run
