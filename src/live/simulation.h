#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "live/live_hub.h"
#include "sensor/sensor.h"
#include "wire/local_broker.h"

namespace eyelid {

// For tests and benchmarks: one live camera and its hub, on a clock that runs as fast as they can.
// Whenever the camera waits for a frame, the hub does all its work.
class Simulation : public Clock {
 public:
  static constexpr Time kStart = std::chrono::days(20'000);

  // The options must name one file. The teacher must outlive it.
  Simulation(Teacher& teacher, ScanOptions shared, LiveOptions live)
      : teacher_(teacher),
        shared_(std::move(shared)),
        live_(std::move(live)),
        plan_(PlanSensors(shared_, live_).at(0)) {
    StartHub();
    RestartCamera();
  }

  [[nodiscard]] Time Now() const override { return now_; }
  bool Sleep(Time length, const std::stop_token& stop) override {
    now_ = Now() + length;
    if (meddle) meddle(Now() - kStart);
    sensor_->Tick();
    if (hub_) {
      hub_->Attend();
      while (Now() >= teacher_free_at_ && hub_->Teach()) teacher_free_at_ = Now() + answer_interval;
      while (!hub_->Idle()) std::this_thread::sleep_for(1ms);
    }
    sensor_->Tick();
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
    hub_bus_ = broker_.Connect(LiveHub::MembershipOf(live_.sensor.hub));
    hub_ =
        std::make_unique<LiveHub>(teacher_, shared_, live_, LiveHub::Buses{.local = hub_bus_.get()},
                                  std::vector{plan_.name}, *this, log_);
  }
  // Not while it plays.
  void RestartCamera() {
    sensor_.reset();
    camera_bus_.reset();
    camera_bus_ = broker_.Connect(Courier::MembershipOf(plan_));
    sensor_ = std::make_unique<Sensor>(
        plan_, *camera_bus_, *this, log_,
        WakeInputs{.broker =
                       broker_.Connect({.subscriptions = Sentinel::SubscriptionsOf(plan_.wake)})});
  }
  // The next message that is waiting for one or the other, if any.
  void LoseMessage(bool for_hub) {
    if (Bus* bus = (for_hub ? hub_bus_ : camera_bus_).get()) bus->Receive();
  }

  void Publish(Post post) { camera_bus_->Publish(std::move(post)); }
  LiveHub& hub() { return *hub_; }

  // Called before each step, with the time since the start.
  std::function<void(Time)> meddle;
  // The least time from one answer to the next, as with a slow teacher or a busy machine.
  Time answer_interval{};

 private:
  Teacher& teacher_;
  ScanOptions shared_;
  LiveOptions live_;
  SensorPlan plan_;
  std::atomic<Time> now_ = kStart;
  Time teacher_free_at_{};
  Log log_ = [](const std::string&) {};
  LocalBroker broker_;
  std::unique_ptr<Bus> hub_bus_;
  std::unique_ptr<Bus> camera_bus_;
  std::unique_ptr<LiveHub> hub_;
  std::unique_ptr<Sensor> sensor_;
};

}  // namespace eyelid
