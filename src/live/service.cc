#include "live/service.h"

#include <fmt/format.h>

#include <algorithm>

namespace eyelid {
namespace {

constexpr Time kPause = 15ms;
constexpr Time kPauseAfterFault = 1s;

std::vector<std::string> NamesOf(const std::vector<SensorPlan>& cameras) {
  std::vector<std::string> names(cameras.size());
  std::ranges::transform(cameras, names.begin(), &SensorPlan::name);
  return names;
}

}  // namespace

Service::Service(Teacher& teacher, const ScanOptions& shared, const LiveOptions& live,
                 const std::vector<SensorPlan>& cameras, Clock& clock, const Log& log)
    : clock_(clock),
      log_(log),
      jobs_(shared.Jobs()),
      local_(local_broker_.Connect(LiveHub::MembershipOf(live.sensor.hub))),
      broker_(live.mqtt.url.empty()
                  ? nullptr
                  : ConnectMqtt(live.mqtt, LiveHub::MembershipOf(live.sensor.hub), log)),
      hub_(teacher, shared, live, {.local = local_.get(), .broker = broker_.get()},
           NamesOf(cameras), clock, log) {
  for (const SensorPlan& plan : cameras) {
    Station& station = stations_.emplace_back(local_broker_.Connect(Courier::MembershipOf(plan)));
    station.sensor.emplace(plan, *station.bus, clock, log, ConnectWakeInputs(plan, live.mqtt),
                           HeraldFor(plan, live.mqtt, log));
  }
}

Service::~Service() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

void Service::Start() {
  Run([this] {
    hub_.Attend();
    return false;
  });
  for (int job = 0; job < jobs_; ++job) Run([this] { return hub_.Teach(); });
  for (Station& station : stations_) station.sensor.value().Start();
}

void Service::Run(std::function<bool()> step) {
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

}  // namespace eyelid
