#include "run/live_hub/live_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace eyelid::run {
namespace {

// Within one process a status costs nothing, and keeps the dashboard fresh.
constexpr Time kLocalStatusInterval = 1s;

// Returns each camera's name and source. The name is empty if the user has not given one.
std::vector<std::pair<std::string, SourceOptions>> SelectSources(const std::string& chosen,
                                                                 const LiveOptions& live) {
  std::vector<std::pair<std::string, SourceOptions>> sources;
  for (const std::string& source : live.sources) {
    SourceOptions source_options =
        live.cameras.contains(chosen) ? live.cameras.at(chosen) : SourceOptions();
    source_options.source = source;
    sources.emplace_back(chosen, source_options);
  }
  for (const auto& [name, source_options] : live.cameras) {
    if (live.sources.empty() && !source_options.source.empty() &&
        (chosen.empty() || chosen == name))
      sources.emplace_back(name, source_options);
  }
  if (sources.empty()) {
    throw std::invalid_argument(
        chosen.empty()
            ? "there is nothing to watch: give a SOURCE, or a --config whose cameras have a source"
            : fmt::format("the camera \"{}\" has no source: give one, here or in a --config",
                          chosen));
  }
  if (sources.size() > 1 &&
      !(chosen.empty() && live.clip_source.empty() && live.wake == addons::WakeOptions())) {
    throw std::invalid_argument(
        "--camera, --clip-source and the options for waking are for one source: describe several "
        "in a --config");
  }
  if (!live.clip_source.empty()) sources[0].second.clip_source = live.clip_source;
  sources[0].second.wake = sources[0].second.wake.OverriddenBy(live.wake);
  for (auto& [name, source_options] : sources) {
    if (!live.lamps) break;
    const addons::LightOptions own = source_options.lamps.value_or(addons::LightOptions());
    source_options.lamps = {.row_rate = live.lamps->row_rate ? live.lamps->row_rate : own.row_rate,
                            .sideways = live.lamps->sideways || own.sideways};
  }
  return sources;
}

}  // namespace

void LiveOptions::Validate() const {
  constexpr double kMaxValue = 1e5;
  camera_options.Validate();
  for (const auto& [name, value] : {std::pair("--keep-days", keep_days), {"--keep-gb", keep_gb}}) {
    if (!(value > 0 && value <= kMaxValue)) {
      throw std::invalid_argument(
          fmt::format("{} is {}; it must be above 0 and at most {}", name, value, kMaxValue));
    }
  }
  if (webhook.empty()) return;
  const std::string scheme = ParseUrl(webhook, "--webhook").scheme;
  if (scheme != "http" && scheme != "https")
    throw std::invalid_argument("--webhook must begin with http:// or https://");
}

std::vector<LiveCameraConfig> ConfigureCameras(const ScanOptions& shared, const LiveOptions& live) {
  std::vector<LiveCameraConfig> configs;
  for (const auto& [name, source_options] : SelectSources(shared.camera_name, live)) {
    LiveCameraConfig config{.name = name,
                            .camera = shared.camera,
                            .options = live.camera_options,
                            .data_dir = shared.data_dir,
                            .clips = shared.clips,
                            .status_interval = kLocalStatusInterval};
    if (config.camera.gate == pipeline::GateMode::kLearned && !shared.Learns())
      config.camera.gate = pipeline::GateMode::kOff;
    config.SetSource(source_options);
    if (config.wake.UsesBroker() && live.mqtt.url.empty()) {
      throw std::invalid_argument(
          fmt::format("receivers and triggers speak MQTT, so \"{}\" needs --mqtt URL to be woken",
                      config.name));
    }
    // A guessed name must not give the camera the zones of a camera in the config.
    const auto taken = [&] {
      return std::ranges::find(configs, config.name, &LiveCameraConfig::name) != configs.end() ||
             shared.cameras.contains(config.name);
    };
    for (int suffix = 2; name.empty() && taken(); ++suffix)
      config.name = fmt::format("{}-{}", config.source.Name(), suffix);
    configs.push_back(std::move(config));
  }
  return configs;
}

}  // namespace eyelid::run
