#pragma once

#include <optional>

#include "pipeline/messages/messages.h"

namespace eyelid::pipeline {

// One end of the link between a camera and a hub. Neither call waits for the other side, and
// messages may come late or twice.
template <typename Outgoing, typename Incoming>
class LinkEnd {
 public:
  virtual ~LinkEnd() = default;
  virtual void Send(Outgoing message) = 0;
  virtual std::optional<Incoming> Receive() = 0;
};

using CameraEnd = LinkEnd<ToHub, ToCamera>;
using HubEnd = LinkEnd<ToCamera, ToHub>;

}  // namespace eyelid::pipeline
