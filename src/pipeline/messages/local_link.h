#pragma once

#include "base/channel.h"
#include "pipeline/messages/link.h"

namespace eyelid::pipeline {

// A link to a hub in the camera's own process.
class LocalLink : public Link {
 public:
  void Send(DetectRequest request) override { requests_.Push(std::move(request)); }
  std::optional<ToCamera> Receive() override { return to_camera_.TryPop(); }

  // These two are the hub's end.
  std::optional<DetectRequest> TakeRequest() { return requests_.TryPop(); }
  void Deliver(ToCamera message) { to_camera_.Push(std::move(message)); }

 private:
  Channel<DetectRequest> requests_;
  Channel<ToCamera> to_camera_;
};

}  // namespace eyelid::pipeline
