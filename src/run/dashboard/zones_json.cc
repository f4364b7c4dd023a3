#include "run/dashboard/zones_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace eyelid::run {
namespace {

vision::Zone ReadZone(const Json& json) {
  vision::Zone zone{.name = json.at("name"),
                    .ignore = json.value("ignore", false),
                    .labels = json.value("labels", std::vector<std::string>())};
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds)
      throw std::invalid_argument(fmt::format("the zone \"{}\" must have {}", zone.name, rule));
  };
  for (const Json& corner : json.at("polygon")) {
    require(corner.is_array() && corner.size() == 2 &&
                std::ranges::all_of(corner, [](double part) { return part >= 0 && part <= 1; }),
            "corners [x, y], each number from 0 to 1");
    zone.polygon.push_back({corner[0], corner[1]});
  }
  require(zone.polygon.size() <= vision::Zone::kMaxCorners && zone.HasArea(),
          "from 3 to 1000 corners, not all on one line");
  return zone;
}

}  // namespace

Json ZonesJson(const std::vector<vision::Zone>& zones) {
  Json list = Json::array();
  for (const vision::Zone& zone : zones) {
    Json polygon = Json::array();
    for (const vision::Zone::Corner& corner : zone.polygon) {
      // fmt gives the shortest text that reads back as the same float.
      polygon.push_back(Json::parse(fmt::format("[{},{}]", corner.x, corner.y)));
    }
    list.push_back({{"name", zone.name},
                    {"polygon", polygon},
                    {"labels", zone.labels},
                    {"ignore", zone.ignore}});
  }
  return list;
}

std::vector<vision::Zone> ReadZones(const Json& list) try {
  if (!list.is_array() || list.size() > vision::ZoneFilter::kMaxZones) {
    throw std::invalid_argument(
        fmt::format("\"zones\" must be a list of at most {}", vision::ZoneFilter::kMaxZones));
  }
  std::vector<vision::Zone> zones;
  for (const Json& json : list) {
    vision::Zone zone = ReadZone(json);
    if (std::ranges::find(zones, zone.name, &vision::Zone::name) != zones.end()) {
      throw std::invalid_argument(fmt::format("two zones are named \"{}\"", zone.name));
    }
    zones.push_back(std::move(zone));
  }
  return zones;
} catch (const Json::exception&) {
  throw std::invalid_argument(
      R"(a zone must be like {"name":"drive","polygon":[[0,0],[1,0],[0,1]],"labels":[],"ignore":false})");
}

}  // namespace eyelid::run
