#pragma once

// What the command lines of `eyelid` and `eyelid-camera` have in common. Heavy.

#include <CLI/CLI.hpp>
#include <span>

#include "sensor/sensor_options.h"
#include "terminal.h"
#include "wire/mqtt.h"

namespace eyelid {

// --version and --completion.
void AddAbout(CLI::App& app);
// Names parted by commas.
void AddList(CLI::App& command, const char* name, std::vector<std::string>& list,
             const std::string& meaning);
void AddRateOptions(CLI::App& command, CameraOptions& camera);
void AddCameraPassword(CLI::App& command, SensorOptions& sensor);
void AddSensorOptions(CLI::App& command, SensorOptions& sensor, std::string& clip_source);
void AddBrokerOptions(CLI::App& command, MqttOptions& mqtt);
void AddHubName(CLI::App& command, std::string& hub);
void AddWakeOptions(CLI::App& command, WakeOptions& wake);
void AddPowerOptions(CLI::App& command, WakeOptions& wake);
void AddLightOptions(CLI::App& command, const std::function<LightOptions&()>& options);
void AddLampOptions(CLI::App& command, std::optional<LightOptions>& lamps);

// Prints help or a mistake.
ExitStatus Explain(const CLI::App& app, const CLI::ParseError& error);
// Takes the URLs out of what `ps` shows.
void HidePasswords(std::span<char*> arguments);
// The same, and readies the process for a long life on the network.
void GoLive(std::span<char*> arguments);

}  // namespace eyelid
