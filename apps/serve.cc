#include "serve.h"

#include <fmt/format.h>

#include "dashboard/api.h"
#include "dashboard/server.h"
#include "live/service.h"
#include "wake/standard_input.h"

namespace eyelid {

void Serve(const ScanOptions& shared, const LiveOptions& live, bool own_cameras, Console& console) {
  shared.ValidateAnalysis();
  live.Validate();
  if (!own_cameras && live.mqtt.url.empty()) {
    throw std::invalid_argument(
        "a hub meets its cameras on a broker: give --mqtt URL, or use `eyelid watch`");
  }
  std::string token = ReadSecret(live.token_file, "EYELID_TOKEN");
  token.erase(token.find_last_not_of(" \t") + 1);  // Unlike a password, it can hold no space.
  const Access access(live.listen, token);
  const std::vector<SensorPlan> cameras =
      own_cameras ? PlanSensors(shared, live) : std::vector<SensorPlan>();
  const std::unique_ptr<Teacher> teacher = TeacherFor(shared, {}, console);
  Clock clock;
  const Log log = LogLine;
  Service service(*teacher, shared, live, cameras, clock, log);
  const Server server(
      access.host(), access.port(), [&](const Request& request) { return Screen(request, access); },
      [&](const Request& request) { return Respond(request, access, service.hub()); });
  console.Say(fmt::format("Looking for: {}.", Wanted(teacher->labels(), shared.find).Describe()));
  console.Say(fmt::format("Teacher: {}. Gate kernels: {}.", teacher->name(), KernelTarget()));
  console.Say("Dashboard: " + server.url());
  service.Start();
  AwaitStop();
  log("Stopping.");
}

void SwitchFrigate(const FrigateOptions& options, const MqttOptions& mqtt,
                   const std::filesystem::path& data_dir) {
  constexpr Time kTickInterval = 40ms;
  options.Validate();
  if (mqtt.url.empty()) throw std::invalid_argument("give Frigate's broker, as --mqtt URL");

  Clock clock;
  const Log log = LogLine;
  const std::unique_ptr<Bus> broker = ConnectMqtt(mqtt, FrigateSwitch::MembershipOf(options), log);
  const std::unique_ptr<Bus> lines = options.wake.standard_input ? ConnectStandardInput() : nullptr;
  FrigateSwitch camera(options, data_dir, {.broker = broker.get(), .lines = lines.get()}, clock,
                       log);
  for (; !StopRequested(); clock.Sleep(kTickInterval, {})) camera.Tick();
  log("Stopping, and leaving it on. " + camera.Summary());
}

}  // namespace eyelid
