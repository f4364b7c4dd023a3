#include "addons/radio/wake_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "addons/radio/reading.h"
#include "base/files.h"
#include "base/url.h"

namespace eyelid::addons {
namespace {

// Floats take a third of the digits.
using Json =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, float>;

constexpr int kFormat = 1;
constexpr const char* kFolder = "wake";
constexpr double kLargestCount = 1e15;
constexpr double kLongestWaitS = 3600;

void Require(bool holds) {
  if (!holds) throw std::runtime_error("a value is out of range");
}

double Within(const Json& json, double most) {
  const auto number = json.get<double>();
  Require(number >= 0 && number <= most);
  return number;
}

int64_t Count(const Json& json) { return static_cast<int64_t>(Within(json, kLargestCount)); }

Json ToJson(const TagState::Reservoir& pool) {
  Json examples = Json::array();
  for (const RadioExample& example : pool.examples)
    examples.push_back(Json::array({example.seen, example.levels}));
  return {{"offered", pool.offered}, {"examples", examples}};
}

Json ToJson(const TagState& lesson) {
  Json json = {{"trusted", lesson.trusted},
               {"occupied", ToJson(lesson.occupied)},
               {"empty", ToJson(lesson.empty)},
               {"evidence", lesson.log_likelihood_ratio},
               {"visits", lesson.visits},
               {"foretold", lesson.predicted},
               {"remembered", lesson.recent_visit_levels}};
  if (!lesson.model) return json;
  Json terms = Json::array();
  for (const PresenceModel::Term& term : lesson.model->terms)
    terms.push_back(
        {{"centre_dbm", term.centre_dbm}, {"slope", term.slope}, {"bends", term.bends}});
  json["curve"] = {{"usual_log_odds", lesson.model->usual_log_odds},
                   {"others", lesson.model->others},
                   {"bias", lesson.model->bias},
                   {"terms", terms}};
  return json;
}

RssiLevels LevelsFrom(const Json& json, size_t receivers) {
  Require(json.size() <= receivers);
  return json.get<RssiLevels>();
}

TagState::Reservoir PoolFrom(const Json& json, size_t receivers) {
  TagState::Reservoir pool{.offered = Count(json.at("offered"))};
  for (const Json& example : json.at("examples")) {
    pool.examples.push_back(
        {.levels = LevelsFrom(example.at(1), receivers), .seen = Within(example.at(0), 1)});
  }
  Require(pool.offered >= std::ssize(pool.examples));
  return pool;
}

TagState LessonFrom(const Json& json, size_t receivers) {
  TagState lesson{.trusted = json.at("trusted").get<bool>(),
                  .occupied = PoolFrom(json.at("occupied"), receivers),
                  .empty = PoolFrom(json.at("empty"), receivers),
                  .log_likelihood_ratio = json.at("evidence").get<double>(),
                  .visits = Count(json.at("visits")),
                  .predicted = Count(json.at("foretold"))};
  for (const Json& levels : json.at("remembered"))
    lesson.recent_visit_levels.push_back(LevelsFrom(levels, receivers));
  if (!lesson.trusted && !json.contains("curve")) return lesson;
  const Json& stored = json.at("curve");
  PresenceModel curve{.usual_log_odds = stored.at("usual_log_odds").get<double>(),
                      .others = Within(stored.at("others"), 1),
                      .bias = stored.at("bias").get<double>()};
  for (const Json& term : stored.at("terms")) {
    curve.terms.push_back(
        {.centre_dbm = term.at("centre_dbm").get<double>(),
         .slope = term.at("slope").get<double>(),
         .bends = term.at("bends").get<std::array<double, PresenceModel::kKnots>>()});
  }
  Require(curve.terms.size() <= receivers);
  lesson.model = std::move(curve);
  return lesson;
}

}  // namespace

std::filesystem::path WakeStatePath(const std::filesystem::path& data_dir,
                                    const std::string& camera) {
  return data_dir / kFolder / (IdFromName(camera) + ".json");
}

std::string EncodeWakeState(const WakeState& memory) {
  Json json = {{"format", kFormat},
               {"camera", memory.camera},
               {"receivers", memory.receivers},
               {"tags", Json::object()}};
  for (const auto& [receiver, interval] : memory.intervals)
    json["intervals_s"][receiver] = Seconds(interval);
  if (memory.latency) json["latency_s"] = Seconds(*memory.latency);
  for (const auto& [tag, lesson] : memory.tags) json["tags"][tag] = ToJson(lesson);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

WakeState DecodeWakeState(std::string_view text) try {
  const Json json = Json::parse(text);
  if (const int64_t format = Count(json.at("format")); format > kFormat) {
    throw NewerWakeFormatError(fmt::format(
        "it is in format {}, from a later release; this one reads {}", format, kFormat));
  }
  WakeState memory{.camera = json.at("camera").get<std::string>(),
                   .receivers = json.at("receivers").get<std::vector<std::string>>()};
  Require(memory.receivers.size() <= kMaxReceivers);
  for (const Json intervals = json.value("intervals_s", Json::object());
       const auto& [receiver, seconds] : intervals.items())
    memory.intervals[receiver] = FromSeconds(Within(seconds, kLongestWaitS));
  if (json.contains("latency_s"))
    memory.latency = FromSeconds(Within(json["latency_s"], kLongestWaitS));
  for (const auto& [tag, lesson] : json.at("tags").items())
    memory.tags[tag] = LessonFrom(lesson, memory.receivers.size());
  return memory;
} catch (const Json::exception&) {
  throw std::runtime_error("it is damaged");
}

std::vector<WakeState> ListWakeStates(const std::filesystem::path& data_dir) {
  std::vector<WakeState> memories;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(data_dir / kFolder, absent)) {
    try {
      WakeState memory = DecodeWakeState(ReadFile(file.path()));
      if (file.path() == WakeStatePath(data_dir, memory.camera))
        memories.push_back(std::move(memory));
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  std::ranges::sort(memories, {}, &WakeState::camera);
  return memories;
}

}  // namespace eyelid::addons
