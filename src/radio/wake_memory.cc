#include "radio/wake_memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "core/url.h"
#include "radio/reading.h"

namespace eyelid {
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

Json ToJson(const TagLesson::Pool& pool) {
  Json examples = Json::array();
  for (const RadioExample& example : pool.examples)
    examples.push_back(Json::array({example.seen, example.levels}));
  return {{"offered", pool.offered}, {"examples", examples}};
}

Json ToJson(const TagLesson& lesson) {
  Json json = {{"trusted", lesson.trusted},      {"occupied", ToJson(lesson.occupied)},
               {"empty", ToJson(lesson.empty)},  {"evidence", lesson.evidence},
               {"visits", lesson.visits},        {"foretold", lesson.foretold},
               {"remembered", lesson.remembered}};
  if (!lesson.curve) return json;
  Json terms = Json::array();
  for (const Curve::Term& term : lesson.curve->terms)
    terms.push_back(
        {{"centre_dbm", term.centre_dbm}, {"slope", term.slope}, {"bends", term.bends}});
  json["curve"] = {{"usual_log_odds", lesson.curve->usual_log_odds},
                   {"others", lesson.curve->others},
                   {"bias", lesson.curve->bias},
                   {"terms", terms}};
  return json;
}

Levels LevelsFrom(const Json& json, size_t receivers) {
  Require(json.size() <= receivers);
  return json.get<Levels>();
}

TagLesson::Pool PoolFrom(const Json& json, size_t receivers) {
  TagLesson::Pool pool{.offered = Count(json.at("offered"))};
  for (const Json& example : json.at("examples")) {
    pool.examples.push_back(
        {.levels = LevelsFrom(example.at(1), receivers), .seen = Within(example.at(0), 1)});
  }
  Require(pool.offered >= std::ssize(pool.examples));
  return pool;
}

TagLesson LessonFrom(const Json& json, size_t receivers) {
  TagLesson lesson{.trusted = json.at("trusted").get<bool>(),
                   .occupied = PoolFrom(json.at("occupied"), receivers),
                   .empty = PoolFrom(json.at("empty"), receivers),
                   .evidence = json.at("evidence").get<double>(),
                   .visits = Count(json.at("visits")),
                   .foretold = Count(json.at("foretold"))};
  for (const Json& levels : json.at("remembered"))
    lesson.remembered.push_back(LevelsFrom(levels, receivers));
  if (!lesson.trusted && !json.contains("curve")) return lesson;
  const Json& stored = json.at("curve");
  Curve curve{.usual_log_odds = stored.at("usual_log_odds").get<double>(),
              .others = Within(stored.at("others"), 1),
              .bias = stored.at("bias").get<double>()};
  for (const Json& term : stored.at("terms")) {
    curve.terms.push_back({.centre_dbm = term.at("centre_dbm").get<double>(),
                           .slope = term.at("slope").get<double>(),
                           .bends = term.at("bends").get<std::array<double, Curve::kKnots>>()});
  }
  Require(curve.terms.size() <= receivers);
  lesson.curve = std::move(curve);
  return lesson;
}

}  // namespace

std::filesystem::path WakeMemoryPath(const std::filesystem::path& data_dir,
                                     const std::string& camera) {
  return data_dir / kFolder / (IdOf(camera) + ".json");
}

std::string EncodeWakeMemory(const WakeMemory& memory) {
  Json json = {{"format", kFormat},
               {"camera", memory.camera},
               {"receivers", memory.receivers},
               {"tags", Json::object()}};
  for (const auto& [receiver, interval] : memory.intervals)
    json["intervals_s"][receiver] = Seconds(interval);
  if (memory.latency) json["latency_s"] = Seconds(*memory.latency);
  for (const auto& [tag, lesson] : memory.lessons) json["tags"][tag] = ToJson(lesson);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

WakeMemory DecodeWakeMemory(std::string_view text) try {
  const Json json = Json::parse(text);
  if (const int64_t format = Count(json.at("format")); format > kFormat) {
    throw LaterWakeFormat(fmt::format("it is in format {}, from a later release; this one reads {}",
                                      format, kFormat));
  }
  WakeMemory memory{.camera = json.at("camera").get<std::string>(),
                    .receivers = json.at("receivers").get<std::vector<std::string>>()};
  Require(memory.receivers.size() <= kMostReceivers);
  for (const Json intervals = json.value("intervals_s", Json::object());
       const auto& [receiver, seconds] : intervals.items())
    memory.intervals[receiver] = FromSeconds(Within(seconds, kLongestWaitS));
  if (json.contains("latency_s"))
    memory.latency = FromSeconds(Within(json["latency_s"], kLongestWaitS));
  for (const auto& [tag, lesson] : json.at("tags").items())
    memory.lessons[tag] = LessonFrom(lesson, memory.receivers.size());
  return memory;
} catch (const Json::exception&) {
  throw std::runtime_error("it is damaged");
}

std::vector<WakeMemory> ListWakeMemories(const std::filesystem::path& data_dir) {
  std::vector<WakeMemory> memories;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(data_dir / kFolder, absent)) {
    try {
      WakeMemory memory = DecodeWakeMemory(ReadFile(file.path()));
      if (file.path() == WakeMemoryPath(data_dir, memory.camera))
        memories.push_back(std::move(memory));
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  std::ranges::sort(memories, {}, &WakeMemory::camera);
  return memories;
}

}  // namespace eyelid
