#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "run/live_camera/live_camera.h"
#include "run/live_hub/live_hub.h"
#include "transport/local_broker.h"

namespace eyelid::test {

// Runs one live camera and its hub for tests and benchmarks, on a clock that advances as fast as
// they can work. Whenever the camera waits for a frame, the hub does all its work.
class LiveSimulation : public Clock {
 public:
  static constexpr Time kStart = std::chrono::days(20'000);

  // The options must name one file. The teacher must outlive the simulation.
  LiveSimulation(vision::Teacher& teacher, run::ScanOptions shared, run::LiveOptions live)
      : teacher_(teacher),
        shared_(std::move(shared)),
        live_(std::move(live)),
        config_(run::ConfigureCameras(shared_, live_).at(0)) {
    StartHub();
    RestartCamera();
  }

  [[nodiscard]] Time Now() const override { return now_; }
  bool Sleep(Time length, const std::stop_token& stop) override {
    now_ = Now() + length;
    if (on_step) on_step(Now() - kStart);
    camera_->Poll();
    if (hub_) {
      hub_->Poll();
      while (Now() >= teacher_free_at_ && hub_->ProcessNextRequest())
        teacher_free_at_ = Now() + response_interval;
      while (!hub_->Idle()) std::this_thread::sleep_for(1ms);
    }
    camera_->Poll();
    return !stop.stop_requested();
  }

  // Plays the file once.
  void Play() { camera_->Play({}); }
  // Plays the file once, letting the camera sleep whenever it decides to.
  void Watch() { camera_->Watch({}); }
  // Lets time pass with no video.
  void Wait(Time length) {
    constexpr Time kStep = 100ms;
    for (const Time end = Now() + length; Now() < end;) Sleep(kStep, {});
  }

  void StopHub() {
    hub_.reset();
    hub_bus_.reset();
  }
  void StartHub() {
    if (hub_) return;
    hub_bus_ = broker_.Connect(run::LiveHub::ClientOptionsFor(live_.camera_options.hub));
    hub_ = std::make_unique<run::LiveHub>(teacher_, shared_, live_,
                                          run::LiveHub::Buses{.local = hub_bus_.get()},
                                          std::vector{config_.name}, *this, log_);
  }
  // Must not be called while the camera is playing.
  void RestartCamera() {
    camera_.reset();
    camera_bus_.reset();
    camera_bus_ = broker_.Connect(run::Uplink::ClientOptionsFor(config_));
    camera_ = std::make_unique<run::LiveCamera>(
        config_, *camera_bus_, *this, log_,
        run::WakeInputs{
            .broker = broker_.Connect(
                {.subscriptions = addons::WakeController::SubscriptionsOf(config_.wake)})});
  }
  // Discards the next message that is waiting for the hub or for the camera, if there is one.
  void LoseMessage(bool for_hub) {
    if (transport::Bus* bus = (for_hub ? hub_bus_ : camera_bus_).get()) bus->Receive();
  }

  void Publish(transport::Message message) { camera_bus_->Publish(std::move(message)); }
  run::LiveHub& hub() { return *hub_; }

  // Called before each step, with the time since the start.
  std::function<void(Time)> on_step;
  // The minimum time between responses, which simulates a slow teacher or a busy machine.
  Time response_interval{};

 private:
  vision::Teacher& teacher_;
  run::ScanOptions shared_;
  run::LiveOptions live_;
  run::LiveCameraConfig config_;
  std::atomic<Time> now_ = kStart;
  Time teacher_free_at_{};
  Log log_ = [](const std::string&) {};
  transport::LocalBroker broker_;
  std::unique_ptr<transport::Bus> hub_bus_;
  std::unique_ptr<transport::Bus> camera_bus_;
  std::unique_ptr<run::LiveHub> hub_;
  std::unique_ptr<run::LiveCamera> camera_;
};

}  // namespace eyelid::test
