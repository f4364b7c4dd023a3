#pragma once

#include <thread>

#include "pipeline/camera/camera.h"
#include "run/live_camera/lamp_publisher.h"
#include "run/live_camera/sleep_manager.h"
#include "run/live_camera/uplink.h"

namespace eyelid::run {

// Runs the pipeline's Camera on a live source, and connects it to a hub through a bus.
class LiveCamera {
 public:
  // The bus, clock and log must outlive it. Throws std::runtime_error if its spool folder cannot be
  // used.
  LiveCamera(LiveCameraConfig config, transport::Bus& bus, Clock& clock, const Log& log,
             WakeInputs inputs = {}, std::unique_ptr<LampPublisher> publisher = {});

  // Plays the source and polls the uplink on threads of its own, until it is destroyed.
  void Start();

  // The methods below are the steps that those threads take.
  void ProcessFrame(const video::Frame& frame, const video::StreamInfo& stream_info);
  void OnStreamEnd();
  // Plays the source once. Throws std::runtime_error.
  void Play(const std::stop_token& stop);
  // Plays the source whenever the camera is awake, until it is stopped or its file ends.
  void Watch(const std::stop_token& stop);
  void Poll();

 private:
  // Returns whether the source's file has ended.
  bool WatchWhileAwake(const std::stop_token& wake_token);
  void PollWhileAsleep();
  void RecordClipSource(const std::stop_token& stop,
                        const std::optional<video::FilePlayback>& playback);
  // Returns whether a file has ended and is not to be played again.
  bool PlayWithRetries(const std::stop_token& stop, const std::function<void()>& play,
                       const std::function<void(const std::string&)>& on_error);

  LiveCameraConfig config_;
  Clock& clock_;
  Uplink uplink_;
  pipeline::Camera camera_;
  std::unique_ptr<LampPublisher> lamp_publisher_;  // Null unless the camera reads lamps.
  std::optional<SleepManager> sleep_manager_;      // Set only if the camera may sleep.
  std::optional<video::FilePlayback> playback_;
  std::optional<Time> last_frame_time_;  // Empty until a frame follows the last break in the video.
  std::atomic<bool> using_clip_source_ = false;  // True while the clip source is delivering video.
  std::vector<std::jthread> threads_;
};

}  // namespace eyelid::run
