#pragma once

#include <list>
#include <thread>

#include "run/live_camera/live_camera.h"
#include "run/live_hub/live_hub.h"
#include "transport/local_broker.h"

namespace eyelid::run {

// Runs a live hub and any local cameras on their own threads, until it is destroyed.
class LiveService {
 public:
  // The teacher, the clock and the log must outlive it. Throws, saying what to fix.
  LiveService(vision::Teacher& teacher, const ScanOptions& shared, const LiveOptions& live,
              const std::vector<LiveCameraConfig>& cameras, Clock& clock, const Log& log);
  ~LiveService();

  void Start();
  LiveHub& hub() { return hub_; }

 private:
  struct LocalCamera {
    std::unique_ptr<transport::Bus> bus;
    std::optional<LiveCamera> camera;
  };
  // Repeats the step, pausing whenever it returns false.
  void Run(std::function<bool()> step);

  Clock& clock_;
  const Log& log_;
  int jobs_;
  transport::LocalBroker local_broker_;
  std::unique_ptr<transport::Bus> local_;
  std::unique_ptr<transport::Bus> broker_;
  LiveHub hub_;
  std::vector<std::jthread> threads_;
  std::list<LocalCamera> local_cameras_;
};

}  // namespace eyelid::run
