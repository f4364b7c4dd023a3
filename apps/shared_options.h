#pragma once

// The options that `eyelid` and `eyelid-camera` share. This header is slow to compile.

#include <CLI/CLI.hpp>
#include <span>

#include "apps/terminal.h"
#include "run/live_camera/live_camera_options.h"
#include "transport/mqtt.h"

namespace eyelid::cli {

// Adds --version and --completion.
void AddVersionAndCompletion(CLI::App& app);
// Adds an option that takes a comma-separated list.
void AddList(CLI::App& command, const char* name, std::vector<std::string>& list,
             const std::string& meaning);
void AddRateOptions(CLI::App& command, pipeline::CameraOptions& camera);
void AddCameraPassword(CLI::App& command, run::LiveCameraOptions& camera);
void AddLiveCameraOptions(CLI::App& command, run::LiveCameraOptions& camera,
                          std::string& clip_source);
void AddBrokerOptions(CLI::App& command, transport::MqttOptions& mqtt);
void AddHubName(CLI::App& command, std::string& hub);
void AddWakeOptions(CLI::App& command, addons::WakeOptions& wake);
void AddPowerOptions(CLI::App& command, addons::WakeOptions& wake);
void AddLightOptions(CLI::App& command, const std::function<addons::LightOptions&()>& options);
void AddLampOptions(CLI::App& command, std::optional<addons::LightOptions>& lamps);

// Prints the help or the usage error that ended parsing, and returns the exit status.
ExitStatus PrintParseError(const CLI::App& app, const CLI::ParseError& error);
// Erases URLs, which may hold passwords, from the command line that `ps` shows.
void HidePasswords(std::span<char*> arguments);
// Prepares a long-running network service: hides passwords, ignores SIGPIPE and calls
// StopAtSignal().
void PrepareForService(std::span<char*> arguments);

}  // namespace eyelid::cli
