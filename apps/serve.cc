#include "apps/serve.h"

#include <fmt/format.h>

#include "addons/wake/standard_input.h"
#include "run/dashboard/api.h"
#include "run/dashboard/server.h"
#include "run/live_hub/live_service.h"

namespace eyelid::cli {

void Serve(const run::ScanOptions& shared, const run::LiveOptions& live, bool own_cameras,
           Console& console) {
  shared.ValidateAnalysis();
  live.Validate();
  if (!own_cameras && live.mqtt.url.empty()) {
    throw std::invalid_argument(
        "a hub meets its cameras on a broker: give --mqtt URL, or use `eyelid watch`");
  }
  std::string token = ReadSecret(live.token_file, "EYELID_TOKEN");
  token.erase(token.find_last_not_of(" \t") + 1);  // Unlike a password, a token has no spaces.
  const run::Access access(live.listen, token);
  const std::vector<run::LiveCameraConfig> cameras =
      own_cameras ? run::ConfigureCameras(shared, live) : std::vector<run::LiveCameraConfig>();
  const std::unique_ptr<vision::Teacher> teacher = run::TeacherFor(shared, {}, console);
  Clock clock;
  const Log log = LogLine;
  run::LiveService service(*teacher, shared, live, cameras, clock, log);
  const run::Server server(
      access.host(), access.port(),
      [&](const run::Request& request) { return run::Screen(request, access); },
      [&](const run::Request& request) { return run::Respond(request, access, service.hub()); });
  console.Print(fmt::format("Looking for: {}.",
                            vision::LabelFilter(teacher->labels(), shared.find).Describe()));
  console.Print(
      fmt::format("Teacher: {}. Gate kernels: {}.", teacher->name(), vision::KernelTarget()));
  console.Print("Dashboard: " + server.url());
  service.Start();
  AwaitStop();
  log("Stopping.");
}

void SwitchFrigate(const addons::FrigateOptions& options, const transport::MqttOptions& mqtt,
                   const std::filesystem::path& data_dir) {
  constexpr Time kPollInterval = 40ms;
  options.Validate();
  if (mqtt.url.empty()) throw std::invalid_argument("give Frigate's broker, as --mqtt URL");

  Clock clock;
  const Log log = LogLine;
  const std::unique_ptr<transport::Bus> broker =
      transport::ConnectMqtt(mqtt, addons::FrigateSwitch::ClientOptionsFor(options), log);
  const std::unique_ptr<transport::Bus> lines =
      options.wake.standard_input ? addons::ConnectStandardInput() : nullptr;
  addons::FrigateSwitch camera(options, data_dir, {.broker = broker.get(), .lines = lines.get()},
                               clock, log);
  for (; !StopRequested(); clock.Sleep(kPollInterval, {})) camera.Poll();
  log("Stopping, and leaving it on. " + camera.Summary());
}

}  // namespace eyelid::cli
