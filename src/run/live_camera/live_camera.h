#pragma once

#include <thread>

#include "pipeline/camera/camera.h"
#include "run/live_camera/lamp_publisher.h"
#include "run/live_camera/sleep_manager.h"
#include "run/live_camera/uplink.h"

namespace eyelid::run {

// One live camera: the camera's loop, fed from a source and joined to a bus.
class LiveCamera {
 public:
  // All but the plan must outlive it. Throws std::runtime_error if its folder cannot be used.
  LiveCamera(LiveCameraConfig plan, transport::Bus& bus, Clock& clock, const Log& log,
             WakeInputs inputs = {}, std::unique_ptr<LampPublisher> publisher = {});

  // Plays the source and tends the link on threads of its own, until it is destroyed.
  void Start();

  // The steps that those threads take.
  void ProcessFrame(const video::Frame& frame, const video::StreamInfo& opening);
  void OnStreamEnd();
  // Plays the source once. Throws std::runtime_error.
  void Play(const std::stop_token& stop);
  // Plays it whenever the camera is awake, until it is stopped or its file ends.
  void Watch(const std::stop_token& stop);
  void Poll();

 private:
  // Returns whether its file has ended.
  bool WatchWhileAwake(const std::stop_token& waking);
  void Sleep();
  void RecordClipSource(const std::stop_token& stop,
                        const std::optional<video::FilePlayback>& rejoining);
  // Returns whether a file has ended and is not to be played again.
  bool Repeat(const std::stop_token& stop, const std::function<void()>& play,
              const std::function<void(const std::string&)>& on_trouble);

  LiveCameraConfig plan_;
  Clock& clock_;
  Uplink uplink_;
  pipeline::Camera camera_;
  std::unique_ptr<LampPublisher> lamp_publisher_;  // If it reads lamps.
  std::optional<SleepManager> sleep_manager_;      // If it may sleep.
  std::optional<video::FilePlayback> rejoining_;
  std::optional<Time> last_look_;    // In the present stretch.
  std::atomic<bool> sharp_ = false;  // The clip source is being recorded.
  std::vector<std::jthread> threads_;
};

}  // namespace eyelid::run
