#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "run/live_camera/live_camera.h"
#include "run/live_hub/live_hub.h"
#include "transport/local_broker.h"

namespace eyelid::test {

// For tests and benchmarks: one live camera and its hub, on a clock that runs as fast as they can.
// Whenever the camera waits for a frame, the hub does all its work.
class LiveSimulation : public Clock {
 public:
  static constexpr Time kStart = std::chrono::days(20'000);

  // The options must name one file. The teacher must outlive it.
  LiveSimulation(vision::Teacher& teacher, run::ScanOptions shared, run::LiveOptions live)
      : teacher_(teacher),
        shared_(std::move(shared)),
        live_(std::move(live)),
        plan_(run::ConfigureCameras(shared_, live_).at(0)) {
    StartHub();
    RestartCamera();
  }

  [[nodiscard]] Time Now() const override { return now_; }
  bool Sleep(Time length, const std::stop_token& stop) override {
    now_ = Now() + length;
    if (on_step) on_step(Now() - kStart);
    sensor_->Poll();
    if (hub_) {
      hub_->Poll();
      while (Now() >= teacher_free_at_ && hub_->ProcessNextRequest())
        teacher_free_at_ = Now() + answer_interval;
      while (!hub_->Idle()) std::this_thread::sleep_for(1ms);
    }
    sensor_->Poll();
    return !stop.stop_requested();
  }

  // Plays the file once.
  void Play() { sensor_->Play({}); }
  // The same, sleeping whenever the camera would.
  void Watch() { sensor_->Watch({}); }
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
    hub_bus_ = broker_.Connect(run::LiveHub::ClientOptionsFor(live_.sensor.hub));
    hub_ = std::make_unique<run::LiveHub>(teacher_, shared_, live_,
                                          run::LiveHub::Buses{.local = hub_bus_.get()},
                                          std::vector{plan_.name}, *this, log_);
  }
  // Not while it plays.
  void RestartCamera() {
    sensor_.reset();
    camera_bus_.reset();
    camera_bus_ = broker_.Connect(run::Uplink::ClientOptionsFor(plan_));
    sensor_ = std::make_unique<run::LiveCamera>(
        plan_, *camera_bus_, *this, log_,
        run::WakeInputs{
            .broker = broker_.Connect(
                {.subscriptions = addons::WakeController::SubscriptionsOf(plan_.wake)})});
  }
  // The next message that is waiting for one or the other, if any.
  void LoseMessage(bool for_hub) {
    if (transport::Bus* bus = (for_hub ? hub_bus_ : camera_bus_).get()) bus->Receive();
  }

  void Publish(transport::Message post) { camera_bus_->Publish(std::move(post)); }
  run::LiveHub& hub() { return *hub_; }

  // Called before each step, with the time since the start.
  std::function<void(Time)> on_step;
  // The least time from one answer to the next, as with a slow teacher or a busy machine.
  Time answer_interval{};

 private:
  vision::Teacher& teacher_;
  run::ScanOptions shared_;
  run::LiveOptions live_;
  run::LiveCameraConfig plan_;
  std::atomic<Time> now_ = kStart;
  Time teacher_free_at_{};
  Log log_ = [](const std::string&) {};
  transport::LocalBroker broker_;
  std::unique_ptr<transport::Bus> hub_bus_;
  std::unique_ptr<transport::Bus> camera_bus_;
  std::unique_ptr<run::LiveHub> hub_;
  std::unique_ptr<run::LiveCamera> sensor_;
};

}  // namespace eyelid::test
