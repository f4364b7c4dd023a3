#pragma once

#include <thread>

#include "camera/camera.h"
#include "sensor/courier.h"
#include "sensor/lamp_herald.h"
#include "sensor/sleeper.h"

namespace eyelid {

// One live camera: the camera's loop, fed from a source and joined to a bus.
class Sensor {
 public:
  // All but the plan must outlive it. Throws std::runtime_error if its folder cannot be used.
  Sensor(SensorPlan plan, Bus& bus, Clock& clock, const Log& log, WakeInputs inputs = {},
         std::unique_ptr<LampHerald> herald = {});

  // Plays the source and tends the link on threads of its own, until it is destroyed.
  void Start();

  // The steps that those threads take.
  void Look(const Frame& frame, const Opening& opening);
  void EndStretch();
  // Plays the source once. Throws std::runtime_error.
  void Play(const std::stop_token& stop);
  // Plays it whenever the camera is awake, until it is stopped or its file ends.
  void Watch(const std::stop_token& stop);
  void Tick();

 private:
  // Returns whether its file has ended.
  bool WatchWhileAwake(const std::stop_token& waking);
  void Sleep();
  void RecordClipSource(const std::stop_token& stop, const std::optional<Rejoining>& rejoining);
  // Returns whether a file has ended and is not to be played again.
  bool Repeat(const std::stop_token& stop, const std::function<void()>& play,
              const std::function<void(const std::string&)>& on_trouble);

  SensorPlan plan_;
  Clock& clock_;
  Courier courier_;
  Camera camera_;
  std::unique_ptr<LampHerald> herald_;  // If it reads lamps.
  std::optional<Sleeper> sleeper_;      // If it may sleep.
  std::optional<Rejoining> rejoining_;
  std::optional<Time> last_look_;    // In the present stretch.
  std::atomic<bool> sharp_ = false;  // The clip source is being recorded.
  std::vector<std::jthread> threads_;
};

}  // namespace eyelid
