#include "run/live_camera/sleep_manager.h"

#include <fmt/format.h>

#include <utility>

#include "addons/wake/power.h"
#include "addons/wake/standard_input.h"

namespace eyelid::run {
namespace {

constexpr Time kWakePoll = 40ms;
// After this long without a frame, what the camera last knew is no longer so.
constexpr Time kOldestFrame = 5s;
// Longer than an IP camera takes to boot and join a network.
constexpr Time kLongestBoot = std::chrono::minutes(2);

}  // namespace

WakeInputs ConnectWakeInputs(const LiveCameraConfig& plan, const transport::MqttOptions& mqtt) {
  WakeInputs inputs;
  if (plan.wake.UsesBroker()) {
    // The program's main connection says all that there is to say of the broker.
    inputs.broker = transport::ConnectMqtt(
        mqtt,
        {.client =
             fmt::format("eyelid.{}.{}.wake", IdFromName(plan.options.hub), IdFromName(plan.name)),
         .subscriptions = addons::WakeController::SubscriptionsOf(plan.wake)},
        [](const std::string& /*line*/) {});
  }
  if (plan.wake.standard_input) inputs.lines = addons::ConnectStandardInput();
  return inputs;
}

SleepManager::SleepManager(const LiveCameraConfig& plan, WakeInputs inputs, Clock& clock,
                           const Log& log)
    : plan_(plan),
      clock_(clock),
      log_(log),
      inputs_(std::move(inputs)),
      controller_(plan.name, plan.wake, plan.data_dir,
                  {.broker = inputs_.broker.get(), .lines = inputs_.lines.get()}, clock, log) {}

std::optional<addons::WakeReport> SleepManager::Poll() {
  controller_.Poll();
  std::unique_lock lock(mutex_);
  const bool stalled = framed_at_ && std::chrono::abs(clock_.Now() - *framed_at_) > kOldestFrame;
  pipeline::PresenceState presence = stalled ? pipeline::PresenceState() : presence_;
  // The source takes a moment to close, and its last frames are not of the next wake.
  if (waking_.stop_requested()) presence.in_view.reset();
  lock.unlock();
  if (!controller_.Decide(presence)) return std::nullopt;

  addons::WakeReport report = controller_.Report();
  lock.lock();
  if (!controller_.awake()) {
    waking_.request_stop();
  } else if (waking_.stop_requested()) {
    waking_ = {};
  }
  report.error = power_trouble_;
  return report;
}

void SleepManager::WhenAwake(const std::stop_token& stop, const std::function<void()>& meanwhile,
                             const std::function<void(const std::stop_token&)>& work) {
  const auto present = [this] {
    const std::scoped_lock lock(mutex_);
    return waking_.get_token();
  };
  std::stop_token waking = present();
  for (; waking.stop_requested(); waking = present()) {
    meanwhile();
    if (!clock_.Sleep(kWakePoll, stop)) return;
  }
  std::stop_source either;
  const auto end = [&] { either.request_stop(); };
  const std::stop_callback on_sleep(waking, end);
  const std::stop_callback on_stop(stop, end);
  work(either.get_token());
}

bool SleepManager::Booting() const {
  const std::scoped_lock lock(mutex_);
  return booting_since_ && std::chrono::abs(clock_.Now() - *booting_since_) < kLongestBoot;
}

void SleepManager::OnFrame(const pipeline::PresenceState& presence) {
  const std::scoped_lock lock(mutex_);
  presence_ = presence;
  framed_at_ = proved_ = clock_.Now();
  booting_since_.reset();
}

void SleepManager::OnNoVideo(bool subject_found) {
  const std::scoped_lock lock(mutex_);
  presence_ = {.busy = subject_found};
  framed_at_.reset();
}

void SleepManager::SwitchPower(bool on) {
  const Time now = clock_.Now();
  const bool changed = std::exchange(wants_power_, on) != on;
  // A command can succeed and do nothing, as when a plug is offline. And a camera that cannot be
  // switched on must never be switched off.
  const bool due =
      on ? !powered_ || std::chrono::abs(now - proved_) > kLongestBoot : changed && powered_;
  if (plan_.wake.power_on.empty() || !due) return;
  const std::string failure =
      addons::RunPowerCommand(on ? plan_.wake.power_on : plan_.wake.power_off);
  const bool booting = on && failure.empty() && !powered_;
  powered_ = on && failure.empty();
  proved_ = now;
  const std::string trouble =
      failure.empty() ? "" : fmt::format("Its power-{} command {}.", on ? "on" : "off", failure);
  const std::scoped_lock lock(mutex_);
  if (booting) booting_since_ = now;
  if (std::exchange(power_trouble_, trouble) != trouble && !trouble.empty())
    log_(fmt::format("{}: {}", plan_.name, trouble));
}

}  // namespace eyelid::run
