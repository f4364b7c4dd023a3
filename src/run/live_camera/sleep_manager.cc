#include "run/live_camera/sleep_manager.h"

#include <fmt/format.h>

#include <utility>

#include "addons/wake/power.h"
#include "addons/wake/standard_input.h"

namespace eyelid::run {
namespace {

constexpr Time kWakePoll = 40ms;
// After this long without a frame, the camera's last presence state is stale.
constexpr Time kMaxFrameAge = 5s;
// This is longer than an IP camera takes to boot and join a network.
constexpr Time kMaxBootTime = std::chrono::minutes(2);

}  // namespace

WakeInputs ConnectWakeInputs(const LiveCameraConfig& config, const transport::MqttOptions& mqtt) {
  WakeInputs inputs;
  if (config.wake.UsesBroker()) {
    // This connection logs nothing, since the main connection already reports the broker's state.
    inputs.broker = transport::ConnectMqtt(
        mqtt,
        {.client = fmt::format("eyelid.{}.{}.wake", IdFromName(config.options.hub),
                               IdFromName(config.name)),
         .subscriptions = addons::WakeController::SubscriptionsOf(config.wake)},
        [](const std::string& /*line*/) {});
  }
  if (config.wake.standard_input) inputs.lines = addons::ConnectStandardInput();
  return inputs;
}

SleepManager::SleepManager(const LiveCameraConfig& config, WakeInputs inputs, Clock& clock,
                           const Log& log)
    : config_(config),
      clock_(clock),
      log_(log),
      inputs_(std::move(inputs)),
      controller_(config.name, config.wake, config.data_dir,
                  {.broker = inputs_.broker.get(), .lines = inputs_.lines.get()}, clock, log) {}

std::optional<addons::WakeReport> SleepManager::Poll() {
  controller_.Poll();
  std::unique_lock lock(mutex_);
  const bool stalled =
      last_frame_at_ && std::chrono::abs(clock_.Now() - *last_frame_at_) > kMaxFrameAge;
  pipeline::PresenceState presence = stalled ? pipeline::PresenceState() : presence_;
  // The source takes a moment to close, and its last frames must not count towards the next wake.
  if (wake_source_.stop_requested()) presence.in_view.reset();
  lock.unlock();
  if (!controller_.Decide(presence)) return std::nullopt;

  addons::WakeReport report = controller_.Report();
  lock.lock();
  if (!controller_.awake()) {
    wake_source_.request_stop();
  } else if (wake_source_.stop_requested()) {
    wake_source_ = {};
  }
  report.error = power_error_;
  return report;
}

void SleepManager::WhenAwake(const std::stop_token& stop, const std::function<void()>& while_asleep,
                             const std::function<void(const std::stop_token&)>& work) {
  const auto current_token = [this] {
    const std::scoped_lock lock(mutex_);
    return wake_source_.get_token();
  };
  std::stop_token wake_token = current_token();
  for (; wake_token.stop_requested(); wake_token = current_token()) {
    while_asleep();
    if (!clock_.Sleep(kWakePoll, stop)) return;
  }
  std::stop_source either;
  const auto end = [&] { either.request_stop(); };
  const std::stop_callback on_sleep(wake_token, end);
  const std::stop_callback on_stop(stop, end);
  work(either.get_token());
}

bool SleepManager::Booting() const {
  const std::scoped_lock lock(mutex_);
  return booting_since_ && std::chrono::abs(clock_.Now() - *booting_since_) < kMaxBootTime;
}

void SleepManager::OnFrame(const pipeline::PresenceState& presence) {
  const std::scoped_lock lock(mutex_);
  presence_ = presence;
  last_frame_at_ = power_confirmed_at_ = clock_.Now();
  booting_since_.reset();
}

void SleepManager::OnNoVideo(bool subject_found) {
  const std::scoped_lock lock(mutex_);
  presence_ = {.busy = subject_found};
  last_frame_at_.reset();
}

void SleepManager::SwitchPower(bool on) {
  const Time now = clock_.Now();
  const bool changed = std::exchange(wants_power_, on) != on;
  // Power-on is repeated, since a command can succeed and do nothing, as when a plug is offline. A
  // camera that cannot be switched on must never be switched off.
  const bool due = on ? !powered_ || std::chrono::abs(now - power_confirmed_at_) > kMaxBootTime
                      : changed && powered_;
  if (config_.wake.power_on.empty() || !due) return;
  const std::string failure =
      addons::RunPowerCommand(on ? config_.wake.power_on : config_.wake.power_off);
  const bool booting = on && failure.empty() && !powered_;
  powered_ = on && failure.empty();
  power_confirmed_at_ = now;
  const std::string error =
      failure.empty() ? "" : fmt::format("Its power-{} command {}.", on ? "on" : "off", failure);
  const std::scoped_lock lock(mutex_);
  if (booting) booting_since_ = now;
  if (std::exchange(power_error_, error) != error && !error.empty())
    log_(fmt::format("{}: {}", config_.name, error));
}

}  // namespace eyelid::run
