#include "run/live_hub/live_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace eyelid::run {
namespace {

// Within one process a status costs nothing, and keeps the dashboard fresh.
constexpr Time kLocalStatusInterval = 1s;

// With empty names for those that the user has not named.
std::vector<std::pair<std::string, SourceOptions>> Hookups(const std::string& chosen,
                                                           const LiveOptions& live) {
  std::vector<std::pair<std::string, SourceOptions>> hookups;
  for (const std::string& source : live.sources) {
    SourceOptions source_options =
        live.cameras.contains(chosen) ? live.cameras.at(chosen) : SourceOptions();
    source_options.source = source;
    hookups.emplace_back(chosen, source_options);
  }
  for (const auto& [name, source_options] : live.cameras) {
    if (live.sources.empty() && !source_options.source.empty() &&
        (chosen.empty() || chosen == name))
      hookups.emplace_back(name, source_options);
  }
  if (hookups.empty()) {
    throw std::invalid_argument(
        chosen.empty()
            ? "there is nothing to watch: give a SOURCE, or a --config whose cameras have a source"
            : fmt::format("the camera \"{}\" has no source: give one, here or in a --config",
                          chosen));
  }
  if (hookups.size() > 1 &&
      !(chosen.empty() && live.clip_source.empty() && live.wake == addons::WakeOptions())) {
    throw std::invalid_argument(
        "--camera, --clip-source and the options for waking are for one source: describe several "
        "in a --config");
  }
  if (!live.clip_source.empty()) hookups[0].second.clip_source = live.clip_source;
  hookups[0].second.wake = hookups[0].second.wake.OverriddenBy(live.wake);
  for (auto& [name, source_options] : hookups) {
    if (!live.lamps) break;
    const addons::LightOptions own = source_options.lamps.value_or(addons::LightOptions());
    source_options.lamps = {.row_rate = live.lamps->row_rate ? live.lamps->row_rate : own.row_rate,
                            .sideways = live.lamps->sideways || own.sideways};
  }
  return hookups;
}

}  // namespace

void LiveOptions::Validate() const {
  constexpr double kMost = 1e5;
  sensor.Validate();
  for (const auto& [name, value] : {std::pair("--keep-days", keep_days), {"--keep-gb", keep_gb}}) {
    if (!(value > 0 && value <= kMost)) {
      throw std::invalid_argument(
          fmt::format("{} is {}; it must be above 0 and at most {}", name, value, kMost));
    }
  }
  if (webhook.empty()) return;
  const std::string scheme = ParseUrl(webhook, "--webhook").scheme;
  if (scheme != "http" && scheme != "https")
    throw std::invalid_argument("--webhook must begin with http:// or https://");
}

std::vector<LiveCameraConfig> ConfigureCameras(const ScanOptions& shared, const LiveOptions& live) {
  std::vector<LiveCameraConfig> plans;
  for (const auto& [name, source_options] : Hookups(shared.camera_name, live)) {
    LiveCameraConfig plan{.name = name,
                          .camera = shared.camera,
                          .options = live.sensor,
                          .data_dir = shared.data_dir,
                          .clips = shared.clips,
                          .status_interval = kLocalStatusInterval};
    if (plan.camera.gate == pipeline::GateMode::kLearned && !shared.Learns())
      plan.camera.gate = pipeline::GateMode::kOff;
    plan.SetSource(source_options);
    if (plan.wake.UsesBroker() && live.mqtt.url.empty()) {
      throw std::invalid_argument(fmt::format(
          "receivers and triggers speak MQTT, so \"{}\" needs --mqtt URL to be woken", plan.name));
    }
    // A guessed name must not bring it the zones of a camera in the config.
    const auto taken = [&] {
      return std::ranges::find(plans, plan.name, &LiveCameraConfig::name) != plans.end() ||
             shared.cameras.contains(plan.name);
    };
    for (int namesake = 2; name.empty() && taken(); ++namesake)
      plan.name = fmt::format("{}-{}", plan.source.Name(), namesake);
    plans.push_back(std::move(plan));
  }
  return plans;
}

}  // namespace eyelid::run
