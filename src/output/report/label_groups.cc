#include "output/report/label_groups.h"

#include <fmt/ranges.h>

#include <map>

#include "base/text.h"
#include "output/report/wording.h"

namespace eyelid::output {

Json GroupsJson(std::span<const vision::Label> teacher_labels) {
  std::map<std::string, vision::Kind> kinds;
  for (const std::string_view name : vision::BuiltInLabels())
    kinds[std::string(name)] = vision::KindOf(name);
  for (const vision::Label& label : teacher_labels) kinds[LowerCase(label.name)] = label.kind;

  Json groups = Json::array();
  for (size_t kind = 0; kind < kGroupColours.size(); ++kind) {
    groups.push_back({{"name", NameOf(static_cast<vision::Kind>(kind))},
                      {"colour", fmt::format("#{:02x}", fmt::join(kGroupColours.at(kind), ""))},
                      {"labels", Json::array()}});
  }
  for (const auto& [name, kind] : kinds) {
    if (kind != vision::Kind::kOther) groups[static_cast<size_t>(kind)]["labels"].push_back(name);
  }
  return groups;
}

}  // namespace eyelid::output
