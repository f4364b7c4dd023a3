#include "run/lamp_job/lamp_results.h"

#include <fmt/format.h>

#include <algorithm>

#include "addons/lamps/lamp_text.h"

namespace eyelid::run {
namespace {

constexpr int kLampsFormat = 1;

std::string LineFor(const addons::Lamp& lamp, const LampResults::File& file,
                    const addons::LightOptions& options) {
  const Box& box = lamp.box();
  const std::string advice = addons::AdviceOn(lamp, options);
  return fmt::format(
      "  {} at {:.0f}, {:.0f}{}\n", lamp.IsSource() ? addons::CaptionOf(lamp, options) : "Not read",
      box.CentreX() * static_cast<float>(file.size.width),
      box.CentreY() * static_cast<float>(file.size.height), advice.empty() ? "" : ". " + advice);
}

std::string LinesFor(const LampResults::File& file, const addons::LightOptions& options) {
  constexpr size_t kMaxExplained = 3;
  const auto sources = std::ranges::count_if(file.lamps, &addons::Lamp::IsSource);
  std::string text =
      fmt::format("{}: {} lamp{} read.\n", file.name, sources, sources == 1 ? "" : "s");
  std::vector<addons::Lamp> others;
  for (const addons::Lamp& lamp : file.lamps) {
    if (lamp.IsSource()) text += LineFor(lamp, file, options);
    // When some lamps were read, steady lamps and scenery need no explanation.
    if (!lamp.IsSource() && (sources == 0 || lamp.problem > addons::ReadProblem::kScenery))
      others.push_back(lamp);
  }
  std::ranges::stable_sort(others, std::greater(), &addons::Lamp::problem);
  others.resize(std::min(others.size(), kMaxExplained));
  for (const addons::Lamp& lamp : others) text += LineFor(lamp, file, options);
  if (file.lamps.empty())
    text +=
        "  Stripes need a bright lamp against a dark ground, and an exposure of about 1/10000 s.\n";
  return text;
}

}  // namespace

std::string LampsJson(const LampResults& results) {
  const addons::LightOptions& options = results.options;
  Json json = {{"format", kLampsFormat},
               {"state", results.interrupted ? "interrupted" : "finished"},
               {"root", results.root.string()},
               {"row_rate", options.row_rate ? Json(*options.row_rate) : Json()},
               {"sources", Json::array()},
               {"unread", Json::array()},
               {"files", Json::array()}};
  for (const LampResults::File& file : results.files) {
    json["files"].push_back({{"file", file.name},
                             {"frames", file.frames},
                             {"annotated", file.annotated.empty() ? Json() : Json(file.annotated)},
                             {"failure", file.failure.empty() ? Json() : Json(file.failure)},
                             {"warnings", file.warnings}});
    for (const addons::Lamp& lamp : file.lamps) {
      Json entry = {{"file", file.name}};
      entry.update(addons::LampJson(lamp, options, file.size));
      if (file.frames > 1) entry.update(addons::HistoryJson(lamp, file.size, file.origin));
      for (const float level : results.with_profiles ? lamp.profile : std::vector<float>())
        entry["profile"].push_back(Rounded(level, 1));
      json[lamp.IsSource() ? "sources" : "unread"].push_back(std::move(entry));
    }
  }
  return DumpJson(json, 2) + '\n';
}

std::string LampsText(const LampResults& results) {
  std::string text;
  bool any_tone = false;
  bool any_unconfirmed = false;
  for (const LampResults::File& file : results.files) {
    if (file.frames > 0) text += LinesFor(file, results.options);
    for (const addons::Lamp& lamp : file.lamps) {
      any_tone = any_tone || lamp.period_rows;
      any_unconfirmed = any_unconfirmed || (lamp.IsSource() && !lamp.confirmed);
    }
  }
  if (any_tone && !results.options.row_rate)
    text += "For tones in Hz, give the camera's --row-rate.\n";
  if (any_unconfirmed)
    text +=
        "In a single picture a bright, level grille can pass for a tone. Video tells them apart.\n";
  return text + fmt::format("Results: {}\n", (results.folder / "lamps.json").string());
}

}  // namespace eyelid::run
