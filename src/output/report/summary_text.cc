#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "output/report/formats.h"
#include "output/report/trust_text.h"
#include "output/report/wording.h"

namespace eyelid::output {
namespace {

std::string Found(const storage::Totals& totals) {
  std::vector<std::string> material;
  if (totals.footage > Time{} || totals.pictures == 0) {
    material.push_back(Duration(Seconds(totals.footage)) + " of video");
  }
  if (totals.pictures > 0) material.push_back(Count(totals.pictures, "picture"));
  std::string text =
      fmt::format("Found {} in {}", Count(totals.events, "event"), fmt::join(material, " and "));
  if (const int64_t fixtures = std::ssize(totals.fixtures_seen); fixtures > 0) {
    text += fmt::format("; {} of them {} only {} that {}", totals.events_of_fixtures,
                        totals.events_of_fixtures == 1 ? "shows" : "show",
                        Count(fixtures, "fixed thing"), fixtures == 1 ? "repeats" : "repeat");
  }
  return text + '.';
}

// Returns text such as "dog in 5, cat in 2", with the highest count first.
template <typename Describe>
std::string FormatCounts(const std::map<std::string, int64_t>& counts, Describe describe) {
  std::multimap<int64_t, std::string, std::greater<>> by_count;
  for (const auto& [name, count] : counts)
    by_count.emplace(count, fmt::format("{} in {}", name, describe(count)));
  return fmt::format("{}", fmt::join(std::views::values(by_count), ", "));
}

std::string Details(const storage::ScanResults& results) {
  const int64_t stationary = results.totals.stationary;
  const int64_t possible = results.totals.possible;
  const storage::Totals& totals = results.totals;
  std::vector<std::string> sentences;
  if (!totals.by_label.empty())
    sentences.push_back(fmt::format("Seen: {}.", FormatCounts(totals.by_label, std::identity())));
  if (totals.events == totals.events_of_fixtures && !totals.frames_with_other.empty()) {
    sentences.push_back(fmt::format(
        "The teacher was sure of things that were not looked for: {}. To find one, name it in "
        "--find.",
        FormatCounts(totals.frames_with_other,
                     [](int64_t frames) { return Count(frames, "frame"); })));
  }
  if (stationary > 0) {
    sentences.push_back(fmt::format("In {} it never moved, and may be a mistake.", stationary));
  }
  if (possible > 0) {
    sentences.push_back(fmt::format("The teacher was unsure of {} more.", possible));
  }
  int64_t scenery = 0;
  for (const storage::CameraResult& camera : results.cameras) scenery += std::ssize(camera.scenery);
  if (scenery > 0)
    sentences.push_back(fmt::format("{} stood as scenery.", Count(scenery, "thing")));
  if (const int64_t outside = results.totals.frames_outside_zones; outside > 0) {
    sentences.push_back(
        fmt::format("Zones left out what the teacher saw in {}.", Count(outside, "frame")));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string Cost(const storage::ScanResults& results) {
  const double share = static_cast<double>(results.frames_taught) /
                       static_cast<double>(std::max<int64_t>(results.frames_analysed, 1));
  const std::string second_calls =
      results.crop_calls > 0 ? fmt::format(", {} of them twice", results.crop_calls) : "";
  std::string lead = "The";
  if (results.totals.analysed > results.frames_analysed) {
    lead = fmt::format(
        "Earlier runs had done {} of {}, with {}.", results.files_earlier,
        Count(results.files_listed, "file"),
        Count(std::max<int64_t>(0, results.totals.taught - results.frames_taught), "teacher call"));
    if (results.frames_analysed == 0 && results.frames_taught == 0)
      return lead + " This one analysed nothing new; --rescan starts afresh.";
    lead += " This time the";
  }
  const std::string skimmed =
      results.frames_skimmed == 0
          ? ""
          : fmt::format(" It skimmed {} without decoding, where nothing changed.",
                        Count(results.frames_skimmed, "frame"));
  return fmt::format("{} teacher saw {} of {} ({:.1f}%){}, and the scan took {}.{}", lead,
                     results.frames_taught, Count(results.frames_analysed, "analysed frame"),
                     100 * share, second_calls, Duration(results.wall_s), skimmed);
}

std::string Unfinished(const storage::ScanResults& results) {
  std::vector<std::string> sentences;
  if (!results.unfinished.empty()) sentences.push_back(results.unfinished);
  if (results.totals.files_failed > 0) {
    sentences.push_back(
        fmt::format("{} could not be scanned.", Count(results.totals.files_failed, "file")));
  }
  const int64_t warned = results.totals.files_warned;
  if (warned > 0) {
    sentences.push_back(fmt::format("{} gave warnings, and may not have been scanned in full.",
                                    Count(warned, "file")));
  }
  std::ranges::copy(results.notices, std::back_inserter(sentences));
  if (results.files_ignored > 0) {
    sentences.push_back(
        fmt::format("Passed over {} of other kinds.", Count(results.files_ignored, "file")));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace

SummaryText Summarise(const storage::ScanResults& results) {
  return {.found = Found(results.totals),
          .details = Details(results),
          .cost = Cost(results),
          .misses = DescribeMisses(results),
          .pictures = DescribeSkippedPictures(results),
          .recall = DescribeRecall(results),
          .gate = DescribeGates(results),
          .unfinished = Unfinished(results)};
}

}  // namespace eyelid::output
