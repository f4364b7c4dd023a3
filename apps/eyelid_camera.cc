#include <fmt/format.h>

#include "apps/shared_options.h"
#include "base/secrets.h"
#include "run/live_camera/live_camera.h"

namespace eyelid::cli {
namespace {

ExitStatus Run(std::span<char*> arguments) {
  for (const char* argument : arguments) RegisterSecrets(argument);
  CLI::App app(
      "Watches one camera, and sends a hub only the frames that are worth its teacher's time.",
      "eyelid-camera");
  run::LiveCameraConfig config{.data_dir = DataFolder()};
  run::SourceOptions source_options;
  transport::MqttOptions mqtt;
  AddVersionAndCompletion(app);
  app.add_option("SOURCE", source_options.source, "An RTSP or HTTP URL, a V4L2 device or a file")
      ->required()
      ->type_name("");
  app.add_option("--camera", config.name, "Its name [the host's or file's]")->type_name("NAME");
  AddBrokerOptions(app, mqtt);
  AddHubName(app, config.options.hub);
  app.get_option("--mqtt")->required();
  AddLiveCameraOptions(app, config.options, source_options.clip_source);
  AddRateOptions(app, config.camera);
  AddWakeOptions(app, source_options.wake);
  AddPowerOptions(app, source_options.wake);
  AddLampOptions(app, source_options.lamps);
  app.add_option("--seed", config.camera.seed, "For drawing audits [0]")->type_name("N");
  app.add_option("--data-dir", config.data_dir,
                 "For its gate and its spool [$XDG_DATA_HOME/eyelid]")
      ->type_name("DIR");
  app.add_flag("!--no-clips", config.clips, "Keep no footage for clips");
  app.footer(
      "Example:\n  eyelid-camera rtsp://admin@192.168.1.20/stream2 --camera gate \\\n    "
      "--password-file camera.password --mqtt mqtt://192.168.1.5");
  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
    PrepareForService(arguments);
    config.SetSource(source_options);
    const Log log = LogLine;
    Clock clock;
    const std::unique_ptr<transport::Bus> bus =
        transport::ConnectMqtt(mqtt, run::Uplink::ClientOptionsFor(config), log);
    run::LiveCamera camera(config, *bus, clock, log, run::ConnectWakeInputs(config, mqtt),
                           run::MakeLampPublisher(config, mqtt, log));
    camera.Start();
    AwaitStop();
    return kDone;
  } catch (const CLI::ParseError& error) {
    return PrintParseError(app, error);
  } catch (const std::exception& error) {
    fmt::print(stderr, "eyelid-camera: {}\n", Printable(error.what()));
  }
  return kNothingDone;
}

}  // namespace
}  // namespace eyelid::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options could throw.
int main(int argc, char** argv) { return eyelid::cli::Run({argv, static_cast<size_t>(argc)}); }
