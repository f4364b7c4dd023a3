#include "apps/shared_options.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <sstream>

#include "apps/completion.h"
#include "vision/gate/convolution.h"

namespace eyelid::cli {
namespace {

// Returns the part of an argument that may hold a password, or an empty span if there is none.
std::span<char> PrivatePart(char* argument) {
  const std::span<char> whole(argument, std::strlen(argument));
  const size_t mark = std::string_view(argument).find("://");
  if (mark != std::string_view::npos) return whole.subspan(mark + 3);
  return std::strchr(argument, '@') != nullptr && std::strchr(argument, ':') != nullptr
             ? whole
             : std::span<char>();
}

}  // namespace

void AddVersionAndCompletion(CLI::App& app) {
  app.set_version_flag("--version", fmt::format("{} {} ({} kernels)", app.get_name(),
                                                EYELID_VERSION, vision::KernelTarget()));
  const auto complete = [&app](const std::string& shell) {
    fmt::print("{}", CompletionScript(app, shell));
    throw CLI::Success();
  };
  app.add_option_function<std::string>("--completion", complete,
                                       "Print a script that completes this program's words")
      ->check(CLI::IsMember({"bash", "fish", "zsh"}))
      ->type_name("")
      ->trigger_on_parse();
}

void AddList(CLI::App& command, const char* name, std::vector<std::string>& list,
             const std::string& meaning) {
  command.add_option(name, list, meaning)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B");
}

void AddRateOptions(CLI::App& command, pipeline::CameraOptions& camera) {
  command.add_option("--fps", camera.fps, "Frames analysed per second [5]")->type_name("N");
  command
      .add_option("--recheck", camera.recheck_s,
                  "Seconds between teacher calls during a visit; 0 sends every occupied frame [1]")
      ->type_name("S");
}

void AddCameraPassword(CLI::App& command, run::LiveCameraOptions& camera) {
  command
      .add_option("--password-file", camera.password_file,
                  "For a source that names a user and no password [$EYELID_CAMERA_PASSWORD]")
      ->type_name("F");
}

void AddLiveCameraOptions(CLI::App& command, run::LiveCameraOptions& camera,
                          std::string& clip_source) {
  command
      .add_option("--clip-source", clip_source,
                  "A sharper stream of the same camera, for clips [the source]")
      ->type_name("URL");
  AddCameraPassword(command, camera);
  command
      .add_option("--spool-mb", camera.spool_mb, "The most that a camera keeps for the hub [512]")
      ->type_name("N");
  command.add_flag("--loop", camera.loop, "Play a file again when it ends");
}

void AddBrokerOptions(CLI::App& command, transport::MqttOptions& mqtt) {
  command.add_option("--mqtt", mqtt.url, "A broker: mqtt://USER@HOST:PORT, or mqtts:// for TLS")
      ->type_name("URL");
  command
      .add_option("--mqtt-password-file", mqtt.password_file,
                  "The broker's password [$EYELID_MQTT_PASSWORD]")
      ->type_name("F");
  command
      .add_option("--mqtt-ca", mqtt.ca, "Who signed the broker's certificate [the system's list]")
      ->type_name("F");
  command.add_option("--mqtt-cert", mqtt.certificate, "A client certificate")->type_name("F");
  command.add_option("--mqtt-key", mqtt.key, "Its key")->type_name("F");
}

void AddHubName(CLI::App& command, std::string& hub) {
  command.add_option("--hub", hub, "The hub's name, where there are several [hub]")
      ->type_name("NAME");
}

void AddWakeOptions(CLI::App& command, addons::WakeOptions& wake) {
  AddList(command, "--wake-tag", wake.tags,
          "Sleep until one of these BLE tags is probably in view");
  AddList(command, "--wake-receiver", wake.receivers, "The rooms or gateways to heed [all]");
  command.add_flag("--wake-stdin", wake.standard_input,
                   "Take readings from standard input, not from the broker");
  command
      .add_option("--wake-trigger", wake.triggers,
                  "Sleep until this MQTT topic fires, such as a PIR sensor's")
      ->allow_extra_args(false)
      ->type_name("TOPIC");
}

void AddPowerOptions(CLI::App& command, addons::WakeOptions& wake) {
  command.add_option("--power-on", wake.power_on, "Run on waking, and at the start and the end")
      ->type_name("COMMAND");
  command.add_option("--power-off", wake.power_off, "Run on falling asleep")->type_name("COMMAND");
}

void AddLightOptions(CLI::App& command, const std::function<addons::LightOptions&()>& options) {
  command
      .add_option_function<double>(
          "--row-rate", [=](double rate) { options().row_rate = rate; },
          "The rows that the camera reads in a second, for naming lamps in Hz")
      ->type_name("ROWS_PER_S");
  command.add_flag_callback(
      "--sideways", [=] { options().sideways = true; },
      "The lamps' stripes stand upright in the stored picture");
}

void AddLampOptions(CLI::App& command, std::optional<addons::LightOptions>& lamps) {
  const auto options = [&]() -> addons::LightOptions& { return lamps ? *lamps : lamps.emplace(); };
  command.add_flag_callback("--lamps", options,
                            "Read modulated lamps too, and publish them over MQTT");
  AddLightOptions(command, options);
}

ExitStatus PrintParseError(const CLI::App& app, const CLI::ParseError& error) {
  std::ostringstream message;
  const int status = app.exit(error, std::cout, message);
  std::cerr << Printable(message.str());
  return status == 0 ? kDone : kNothingDone;
}

void HidePasswords(std::span<char*> arguments) {
  for (char* argument : arguments) std::ranges::fill(PrivatePart(argument), '\0');
}

void PrepareForService(std::span<char*> arguments) {
  HidePasswords(arguments);
  std::signal(SIGPIPE, SIG_IGN);
  StopAtSignal();
}

}  // namespace eyelid::cli
