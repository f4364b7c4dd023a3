#pragma once

#include <optional>

#include "pipeline/messages/messages.h"

namespace eyelid::pipeline {

// Beyond this many pending requests, a camera gives up the oldest.
inline constexpr int kMaxPending = 64;

// A camera's link to its hub. No call waits for the hub, and messages may come late or twice.
class Link {
 public:
  virtual ~Link() = default;

  virtual void Send(DetectRequest request) = 0;
  virtual std::optional<ToCamera> Receive() = 0;
  // Takes what the camera made of the response for the frame at `time`. A link that records
  // footage can tell from this which parts the hub will want for clips.
  virtual void OnTracked(Time /*time*/, const vision::TrackChanges& /*changes*/) {}
};

}  // namespace eyelid::pipeline
