#pragma once

#include <map>
#include <mutex>

#include "base/channel.h"
#include "pipeline/messages/link.h"

namespace eyelid::pipeline {

// The link between cameras and a hub in one process. Its ends may be on different threads.
class LocalLink : public HubEnd {
 public:
  // Returns the end for one camera, which lasts as long as the link.
  CameraEnd& Connect(const std::string& camera) { return EndFor(camera); }

  void Send(ToCamera message) override;
  std::optional<ToHub> Receive() override { return up_.TryPop(); }

 private:
  struct End : CameraEnd {
    explicit End(Channel<ToHub>& to_hub) : up(&to_hub) {}
    void Send(ToHub message) override { up->Push(std::move(message)); }
    std::optional<ToCamera> Receive() override { return down.TryPop(); }

    Channel<ToHub>* up;
    Channel<ToCamera> down;
  };
  End& EndFor(const std::string& camera);

  Channel<ToHub> up_;
  std::mutex ends_mutex_;
  std::map<std::string, End> ends_;
};

}  // namespace eyelid::pipeline
