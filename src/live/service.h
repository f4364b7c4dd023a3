#pragma once

#include <list>
#include <thread>

#include "live/live_hub.h"
#include "sensor/sensor.h"
#include "wire/local_broker.h"

namespace eyelid {

// A live hub at work on its threads, with any cameras of its own, until it is destroyed.
class Service {
 public:
  // The teacher, the clock and the log must outlive it. Throws, saying what to fix.
  Service(Teacher& teacher, const ScanOptions& shared, const LiveOptions& live,
          const std::vector<SensorPlan>& cameras, Clock& clock, const Log& log);
  ~Service();

  void Start();
  LiveHub& hub() { return hub_; }

 private:
  struct Station {
    std::unique_ptr<Bus> bus;
    std::optional<Sensor> sensor;
  };
  // Repeats the step, pausing whenever it returns false.
  void Run(std::function<bool()> step);

  Clock& clock_;
  const Log& log_;
  int jobs_;
  LocalBroker local_broker_;
  std::unique_ptr<Bus> local_;
  std::unique_ptr<Bus> broker_;
  LiveHub hub_;
  std::vector<std::jthread> threads_;
  std::list<Station> stations_;
};

}  // namespace eyelid
