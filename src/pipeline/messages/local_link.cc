#include "pipeline/messages/local_link.h"

namespace eyelid::pipeline {

LocalLink::End& LocalLink::EndFor(const std::string& camera) {
  const std::scoped_lock lock(ends_mutex_);
  return ends_.try_emplace(camera, up_).first->second;
}

void LocalLink::Send(ToCamera message) {
  const DetectResponse* response = std::get_if<DetectResponse>(&message);
  End& end =
      EndFor(response != nullptr ? response->id.camera : std::get<GateUpdate>(message).camera);
  end.down.Push(std::move(message));
}

}  // namespace eyelid::pipeline
