#include "addons/radio/wake_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "addons/radio/reading.h"
#include "base/files.h"
#include "base/url.h"

namespace eyelid::addons {
namespace {

// Numbers are stored as floats, which take a third of the digits of doubles.
using Json =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, float>;

constexpr int kFormat = 1;
constexpr const char* kFolder = "wake";
constexpr double kMaxStoredCount = 1e15;
constexpr double kMaxStoredDurationS = 3600;

void Require(bool holds) {
  if (!holds) throw std::runtime_error("a value is out of range");
}

double Within(const Json& json, double max_value) {
  const auto number = json.get<double>();
  Require(number >= 0 && number <= max_value);
  return number;
}

int64_t Count(const Json& json) { return static_cast<int64_t>(Within(json, kMaxStoredCount)); }

Json ToJson(const TagState::Reservoir& reservoir) {
  Json examples = Json::array();
  for (const RadioExample& example : reservoir.examples)
    examples.push_back(Json::array({example.seen, example.levels}));
  return {{"offered", reservoir.offered}, {"examples", examples}};
}

Json ToJson(const TagState& tag_state) {
  Json json = {{"trusted", tag_state.trusted},
               {"occupied", ToJson(tag_state.occupied)},
               {"empty", ToJson(tag_state.empty)},
               {"evidence", tag_state.log_likelihood_ratio},
               {"visits", tag_state.visits},
               {"foretold", tag_state.predicted},
               {"remembered", tag_state.recent_visit_levels}};
  if (!tag_state.model) return json;
  Json terms = Json::array();
  for (const PresenceModel::Term& term : tag_state.model->terms)
    terms.push_back(
        {{"centre_dbm", term.centre_dbm}, {"slope", term.slope}, {"bends", term.bends}});
  json["curve"] = {{"usual_log_odds", tag_state.model->usual_log_odds},
                   {"others", tag_state.model->others},
                   {"bias", tag_state.model->bias},
                   {"terms", terms}};
  return json;
}

RssiLevels LevelsFrom(const Json& json, size_t receivers) {
  Require(json.size() <= receivers);
  return json.get<RssiLevels>();
}

TagState::Reservoir ReservoirFrom(const Json& json, size_t receivers) {
  TagState::Reservoir reservoir{.offered = Count(json.at("offered"))};
  for (const Json& example : json.at("examples")) {
    reservoir.examples.push_back(
        {.levels = LevelsFrom(example.at(1), receivers), .seen = Within(example.at(0), 1)});
  }
  Require(reservoir.offered >= std::ssize(reservoir.examples));
  return reservoir;
}

TagState TagStateFrom(const Json& json, size_t receivers) {
  TagState tag_state{.trusted = json.at("trusted").get<bool>(),
                     .occupied = ReservoirFrom(json.at("occupied"), receivers),
                     .empty = ReservoirFrom(json.at("empty"), receivers),
                     .log_likelihood_ratio = json.at("evidence").get<double>(),
                     .visits = Count(json.at("visits")),
                     .predicted = Count(json.at("foretold"))};
  for (const Json& levels : json.at("remembered"))
    tag_state.recent_visit_levels.push_back(LevelsFrom(levels, receivers));
  if (!tag_state.trusted && !json.contains("curve")) return tag_state;
  const Json& stored = json.at("curve");
  PresenceModel model{.usual_log_odds = stored.at("usual_log_odds").get<double>(),
                      .others = Within(stored.at("others"), 1),
                      .bias = stored.at("bias").get<double>()};
  for (const Json& term : stored.at("terms")) {
    model.terms.push_back(
        {.centre_dbm = term.at("centre_dbm").get<double>(),
         .slope = term.at("slope").get<double>(),
         .bends = term.at("bends").get<std::array<double, PresenceModel::kKnots>>()});
  }
  Require(model.terms.size() <= receivers);
  tag_state.model = std::move(model);
  return tag_state;
}

}  // namespace

std::filesystem::path WakeStatePath(const std::filesystem::path& data_dir,
                                    const std::string& camera) {
  return data_dir / kFolder / (IdFromName(camera) + ".json");
}

std::string EncodeWakeState(const WakeState& state) {
  Json json = {{"format", kFormat},
               {"camera", state.camera},
               {"receivers", state.receivers},
               {"tags", Json::object()}};
  for (const auto& [receiver, interval] : state.intervals)
    json["intervals_s"][receiver] = Seconds(interval);
  if (state.latency) json["latency_s"] = Seconds(*state.latency);
  for (const auto& [tag, tag_state] : state.tags) json["tags"][tag] = ToJson(tag_state);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

WakeState DecodeWakeState(std::string_view text) try {
  const Json json = Json::parse(text);
  if (const int64_t format = Count(json.at("format")); format > kFormat) {
    throw NewerWakeFormatError(fmt::format(
        "it is in format {}, from a later release; this one reads {}", format, kFormat));
  }
  WakeState state{.camera = json.at("camera").get<std::string>(),
                  .receivers = json.at("receivers").get<std::vector<std::string>>()};
  Require(state.receivers.size() <= kMaxReceivers);
  for (const Json intervals = json.value("intervals_s", Json::object());
       const auto& [receiver, seconds] : intervals.items())
    state.intervals[receiver] = FromSeconds(Within(seconds, kMaxStoredDurationS));
  if (json.contains("latency_s"))
    state.latency = FromSeconds(Within(json["latency_s"], kMaxStoredDurationS));
  for (const auto& [tag, tag_state] : json.at("tags").items())
    state.tags[tag] = TagStateFrom(tag_state, state.receivers.size());
  return state;
} catch (const Json::exception&) {
  throw std::runtime_error("it is damaged");
}

std::vector<WakeState> ListWakeStates(const std::filesystem::path& data_dir) {
  std::vector<WakeState> states;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(data_dir / kFolder, absent)) {
    try {
      WakeState state = DecodeWakeState(ReadFile(file.path()));
      if (file.path() == WakeStatePath(data_dir, state.camera)) states.push_back(std::move(state));
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  std::ranges::sort(states, {}, &WakeState::camera);
  return states;
}

}  // namespace eyelid::addons
