#include "run/live_hub/live_service.h"

#include <fmt/format.h>

#include <algorithm>

namespace eyelid::run {
namespace {

constexpr Time kPause = 15ms;
constexpr Time kPauseAfterFault = 1s;

std::vector<std::string> NamesOf(const std::vector<LiveCameraConfig>& cameras) {
  std::vector<std::string> names(cameras.size());
  std::ranges::transform(cameras, names.begin(), &LiveCameraConfig::name);
  return names;
}

}  // namespace

LiveService::LiveService(vision::Teacher& teacher, const ScanOptions& shared,
                         const LiveOptions& live, const std::vector<LiveCameraConfig>& cameras,
                         Clock& clock, const Log& log)
    : clock_(clock),
      log_(log),
      jobs_(shared.Jobs()),
      local_(local_broker_.Connect(LiveHub::ClientOptionsFor(live.camera_options.hub))),
      broker_(live.mqtt.url.empty()
                  ? nullptr
                  : transport::ConnectMqtt(
                        live.mqtt, LiveHub::ClientOptionsFor(live.camera_options.hub), log)),
      hub_(teacher, shared, live, {.local = local_.get(), .broker = broker_.get()},
           NamesOf(cameras), clock, log) {
  for (const LiveCameraConfig& config : cameras) {
    LocalCamera& local =
        local_cameras_.emplace_back(local_broker_.Connect(Uplink::ClientOptionsFor(config)));
    local.camera.emplace(config, *local.bus, clock, log, ConnectWakeInputs(config, live.mqtt),
                         MakeLampPublisher(config, live.mqtt, log));
  }
}

LiveService::~LiveService() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

void LiveService::Start() {
  Run([this] {
    hub_.Poll();
    return false;
  });
  for (int job = 0; job < jobs_; ++job) Run([this] { return hub_.ProcessNextRequest(); });
  for (LocalCamera& local : local_cameras_) local.camera.value().Start();
}

void LiveService::Run(std::function<bool()> step) {
  threads_.emplace_back([this, step = std::move(step)](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      try {
        if (!step()) clock_.Sleep(kPause, stop);
      } catch (const std::exception& error) {
        log_(fmt::format("The hub met a fault, and goes on: {}", error.what()));
        clock_.Sleep(kPauseAfterFault, stop);
      }
    }
  });
}

}  // namespace eyelid::run
