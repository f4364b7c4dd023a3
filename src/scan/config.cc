#include "scan/config.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <sstream>
#include <stdexcept>

#include "core/environment.h"
#include "core/files.h"

// toml++ asserts things that a mistyped table header makes false, though it goes on to report the
// mistake. Under NDEBUG it lets the compiler assume them, so neither form may stand.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

namespace eyelid {
namespace {

namespace fs = std::filesystem;

// Thousands of times a large site's, and quick to refuse a video given by mistake.
constexpr uintmax_t kLargestConfig = 4 << 20;
constexpr size_t kMostCorners = 1000;

class ConfigReader {
 public:
  explicit ConfigReader(fs::path path) : path_(std::move(path)) {}

  void ReadOptions(const toml::node& root, ScanOptions& options) const {
    CameraOptions& camera = options.camera;
    ReadTable(root, "the config",
              {{"find", [&](const Entry& entry) { options.find = Names(entry); }},
               {"teacher", [&](const Entry& entry) { options.teacher = Teacher(entry); }},
               {"confidence", [&](const Entry& entry) { options.confidence = Share(entry); }},
               {"recall", [&](const Entry& entry) { options.recall = Share(entry); }},
               {"gate", [&](const Entry& entry) { camera.gate = Mode(entry); }},
               {"fps", [&](const Entry& entry) { camera.fps = Get<double>(entry, "a number"); }},
               {"recheck",
                [&](const Entry& entry) { camera.recheck_s = Get<double>(entry, "a number"); }},
               {"seed",
                [&](const Entry& entry) {
                  camera.seed = Get<uint64_t>(entry, "a whole number, from 0");
                }},
               {"camera", [&](const Entry& entry) { options.camera_name = Text(entry); }},
               {"from", [&](const Entry& entry) { options.from = Moment(entry); }},
               {"to", [&](const Entry& entry) { options.to = Moment(entry); }},
               {"out", [&](const Entry& entry) { options.out = Path(Text(entry)); }},
               {"data-dir", [&](const Entry& entry) { options.data_dir = Path(Text(entry)); }},
               {"no-clips", [&](const Entry& entry) { options.clips = !Flag(entry); }},
               {"cameras", [&](const Entry& entry) {
                  for (const auto& [name, node] :
                       Table(entry.node, "\"cameras\", as in [cameras.porch],")) {
                    if (name.empty()) Fail(node, "a camera's name is empty");
                    options.cameras[std::string(name.str())] = Camera(node, name.str());
                  }
                }}});
  }

 private:
  struct Entry {
    std::string_view key;
    const toml::node& node;
  };
  using Readers = std::map<std::string, std::function<void(const Entry&)>>;

  [[noreturn]] void Fail(const toml::node& node, const std::string& problem) const {
    throw std::runtime_error(
        fmt::format("{}, line {}: {}", path_.string(), node.source().begin.line, problem));
  }
  [[noreturn]] void Refuse(const Entry& entry, std::string_view rule) const {
    Fail(entry.node, fmt::format("\"{}\" must be {}", entry.key, rule));
  }

  [[nodiscard]] const toml::table& Table(const toml::node& node, std::string_view what) const {
    if (!node.is_table()) Fail(node, fmt::format("{} must be a table", what));
    return *node.as_table();
  }

  void ReadTable(const toml::node& node, const std::string& what, const Readers& readers) const {
    for (const auto& [key, value] : Table(node, what)) {
      std::string name(key.str());
      std::ranges::replace(name, '_', '-');
      const auto reader = readers.find(name);
      if (reader == readers.end()) {
        Fail(value, fmt::format("\"{}\" is not a setting of {}, which takes: {}", key.str(), what,
                                fmt::join(std::views::keys(readers), ", ")));
      }
      reader->second({key.str(), value});
    }
  }

  template <typename Value>
  [[nodiscard]] Value Get(const Entry& entry, std::string_view rule) const {
    const std::optional<Value> value =
        entry.node.is_boolean() ? std::nullopt : entry.node.value<Value>();
    if (!value) Refuse(entry, rule);
    return *value;
  }
  [[nodiscard]] std::string Text(const Entry& entry) const {
    auto text = Get<std::string>(entry, "text, in quotes");
    if (text.empty()) Refuse(entry, "given a value, or left out");
    return text;
  }
  [[nodiscard]] bool Flag(const Entry& entry) const {
    if (!entry.node.is_boolean()) Refuse(entry, "true or false");
    return entry.node.value_or(false);
  }
  [[nodiscard]] double Share(const Entry& entry) const {
    constexpr std::string_view kRule = "a number above 0 and at most 1";
    const auto share = Get<double>(entry, kRule);
    if (!(share > 0 && share <= 1)) Refuse(entry, kRule);
    return share;
  }
  [[nodiscard]] GateMode Mode(const Entry& entry) const {
    const auto mode = GateModes().find(Text(entry));
    if (mode == GateModes().end())
      Refuse(entry, fmt::format("one of: {}", fmt::join(std::views::keys(GateModes()), ", ")));
    return mode->second;
  }
  // TOML has dates and times of its own, which need no quotes.
  [[nodiscard]] std::string Moment(const Entry& entry) const {
    if (entry.node.is_string()) return Text(entry);
    if (!entry.node.is_value()) Refuse(entry, "an offset or a time");
    return (std::ostringstream() << toml::node_view(entry.node)).str();
  }
  [[nodiscard]] std::vector<std::string> Texts(const Entry& entry) const {
    if (!entry.node.is_array()) return {Text(entry)};
    std::vector<std::string> texts;
    for (const toml::node& item : *entry.node.as_array()) texts.push_back(Text({entry.key, item}));
    return texts;
  }
  // A list, or one text with commas as on the command line.
  [[nodiscard]] std::vector<std::string> Names(const Entry& entry) const {
    std::vector<std::string> names;
    for (const std::string& text : Texts(entry)) {
      for (const auto name : std::views::split(text, ','))
        names.emplace_back(name.begin(), name.end());
    }
    return names;
  }
  [[nodiscard]] fs::path Path(const std::string& text) const {
    return text.starts_with("~/") ? fs::path(Environment("HOME") + text.substr(1))
                                  : path_.parent_path() / text;
  }
  [[nodiscard]] std::string Teacher(const Entry& entry) const {
    const std::string name = Text(entry);
    std::error_code absent;
    return fs::exists(Path(name), absent) || name.ends_with(".json") ? Path(name).string() : name;
  }

  [[nodiscard]] std::vector<Zone::Corner> Polygon(const Entry& entry) const {
    constexpr std::string_view kRule =
        "a list of 3 to 1000 corners [x, y], each number from 0 to 1: a fraction of the picture's "
        "width or height, from its top left";
    const toml::array* corners = entry.node.as_array();
    if (corners == nullptr || corners->size() < 3 || corners->size() > kMostCorners)
      Refuse(entry, kRule);
    std::vector<Zone::Corner> polygon;
    for (const toml::node& corner : *corners) {
      const toml::array* pair = corner.as_array();
      if (pair == nullptr || pair->size() != 2) Refuse({entry.key, corner}, kRule);
      const auto fraction = [&](size_t axis) {
        const auto value = Get<double>({entry.key, (*pair)[axis]}, kRule);
        if (!(value >= 0 && value <= 1)) Refuse({entry.key, corner}, kRule);
        return static_cast<float>(value);
      };
      polygon.push_back({fraction(0), fraction(1)});
    }
    return polygon;
  }

  [[nodiscard]] Zone ReadZone(const toml::node& node, std::string_view name) const {
    Zone zone{.name = std::string(name)};
    const std::string what = fmt::format("the zone \"{}\"", name);
    ReadTable(node, what,
              {{"polygon", [&](const Entry& entry) { zone.polygon = Polygon(entry); }},
               {"labels", [&](const Entry& entry) { zone.labels = Names(entry); }},
               {"ignore", [&](const Entry& entry) { zone.ignore = Flag(entry); }}});
    if (zone.polygon.empty()) Fail(node, what + " has no polygon");
    if (!HasArea(zone)) Fail(node, what + " has no area: its corners lie on one line");
    return zone;
  }

  [[nodiscard]] NamedCamera Camera(const toml::node& node, std::string_view name) const {
    NamedCamera camera;
    const auto read_sources = [&](const Entry& entry) {
      for (const std::string& source : Texts(entry)) camera.sources.push_back(Path(source));
    };
    const auto read_zones = [&](const Entry& entry) {
      for (const auto& [zone, settings] :
           Table(entry.node, "\"zones\", as in [cameras.porch.zones.drive],")) {
        camera.zones.push_back(ReadZone(settings, zone.str()));
      }
      if (camera.zones.size() > Zoning::kMostZones)
        Refuse(entry, fmt::format("at most {} for one camera", Zoning::kMostZones));
    };
    ReadTable(node, fmt::format("the camera \"{}\"", name),
              {{"source", read_sources}, {"zones", read_zones}});
    return camera;
  }

  static bool HasArea(const Zone& zone) {
    constexpr float kLeastArea = 1e-7F;
    const Zone::Corner first = zone.polygon[0];
    for (size_t i = 2; i < zone.polygon.size(); ++i) {
      const Zone::Corner a = zone.polygon[i - 1];
      const Zone::Corner b = zone.polygon[i];
      if (std::abs((a.x - first.x) * (b.y - first.y) - (b.x - first.x) * (a.y - first.y)) >
          kLeastArea)
        return true;
    }
    return false;
  }

  fs::path path_;
};

}  // namespace

void ParseConfig(std::string_view text, const fs::path& path, ScanOptions& options) {
  try {
    ConfigReader(path).ReadOptions(toml::parse(text), options);
  } catch (const toml::parse_error& error) {
    throw std::runtime_error(fmt::format("{}, line {}: it is not TOML in UTF-8: {}", path.string(),
                                         error.source().begin.line, error.description()));
  }
}

void ReadConfig(const fs::path& path, ScanOptions& options) {
  std::error_code unreadable;
  if (fs::file_size(path, unreadable) > kLargestConfig && !unreadable) {
    throw std::runtime_error(fmt::format("{} is over {} MB, too large for a config", path.string(),
                                         kLargestConfig >> 20));
  }
  ParseConfig(ReadFile(path), path, options);
}

}  // namespace eyelid
