#pragma once

// What the command lines of `eyelid` and `eyelid-camera` have in common. Heavy.

#include <CLI/CLI.hpp>
#include <span>

#include "apps/terminal.h"
#include "run/live_camera/live_camera_options.h"
#include "transport/mqtt.h"

namespace eyelid::cli {

// --version and --completion.
void AddVersionAndCompletion(CLI::App& app);
// Names parted by commas.
void AddList(CLI::App& command, const char* name, std::vector<std::string>& list,
             const std::string& meaning);
void AddRateOptions(CLI::App& command, pipeline::CameraOptions& camera);
void AddCameraPassword(CLI::App& command, run::LiveCameraOptions& sensor);
void AddSensorOptions(CLI::App& command, run::LiveCameraOptions& sensor, std::string& clip_source);
void AddBrokerOptions(CLI::App& command, transport::MqttOptions& mqtt);
void AddHubName(CLI::App& command, std::string& hub);
void AddWakeOptions(CLI::App& command, addons::WakeOptions& wake);
void AddPowerOptions(CLI::App& command, addons::WakeOptions& wake);
void AddLightOptions(CLI::App& command, const std::function<addons::LightOptions&()>& options);
void AddLampOptions(CLI::App& command, std::optional<addons::LightOptions>& lamps);

// Prints help or a mistake.
ExitStatus PrintParseError(const CLI::App& app, const CLI::ParseError& error);
// Takes the URLs out of what `ps` shows.
void HidePasswords(std::span<char*> arguments);
// The same, and readies the process for a long life on the network.
void PrepareForService(std::span<char*> arguments);

}  // namespace eyelid::cli
