#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "report/formats.h"
#include "report/trust_text.h"
#include "report/wording.h"

namespace eyelid {
namespace {

std::string Found(const ScanResults& results) {
  const int64_t pictures = std::ranges::count_if(results.files, [](const FileResult& file) {
    return file.is_picture && file.failure.empty();
  });
  std::vector<std::string> material;
  if (results.FootageScanned() > Time{} || pictures == 0) {
    material.push_back(Duration(Seconds(results.FootageScanned())) + " of video");
  }
  if (pictures > 0) material.push_back(Count(pictures, "picture"));
  std::set<std::pair<std::string, int>> fixtures;
  int64_t of_fixtures = 0;
  for (const FileResult& file : results.files) {
    for (const ReportedEvent& event : file.events) {
      if (!event.fixture || event.possible) continue;
      fixtures.emplace(file.camera, *event.fixture);
      ++of_fixtures;
    }
  }
  std::string text =
      fmt::format("Found {} in {}", Count(results.CountEvents() - of_fixtures, "event"),
                  fmt::join(material, " and "));
  if (of_fixtures > 0) {
    text += fmt::format(", besides {} that {} in {}", Count(std::ssize(fixtures), "fixed thing"),
                        fixtures.size() == 1 ? "repeats" : "repeat", Count(of_fixtures, "picture"));
  }
  return text + '.';
}

int64_t FramesWithSomethingOutsideZones(const ScanResults& results) {
  int64_t frames = 0;
  for (const FileResult& file : results.files) {
    frames += std::ranges::count_if(file.log, [](const Observation& observation) {
      return std::ranges::count(observation.findings, Dismissal::kOutsideZones,
                                &Finding::dismissal) > 0;
    });
  }
  return frames;
}

std::string Details(const ScanResults& results) {
  std::map<std::string, int> by_label;
  int unmoving = 0;
  int possible = 0;
  for (const FileResult& file : results.files) {
    for (const ReportedEvent& event : file.events) {
      if (event.possible && !event.fixture) ++possible;
      if (event.possible || event.fixture) continue;
      if (event.still || event.repeats) ++unmoving;
      for (const std::string& name : results.NamesOf(event.labels)) ++by_label[name];
    }
  }
  std::multimap<int, std::string, std::greater<>> tallies;
  for (const auto& [name, count] : by_label)
    tallies.emplace(count, fmt::format("{} in {}", name, count));
  std::vector<std::string> sentences;
  if (!tallies.empty())
    sentences.push_back(fmt::format("Seen: {}.", fmt::join(std::views::values(tallies), ", ")));
  if (unmoving > 0) {
    sentences.push_back(
        fmt::format("In {} it never moved or keeps repeating, and may be a mistake.", unmoving));
  }
  if (possible > 0) {
    sentences.push_back(fmt::format("The teacher was unsure of {} more.", possible));
  }
  int64_t scenery = 0;
  for (const CameraResult& camera : results.cameras) scenery += std::ssize(camera.scenery);
  if (scenery > 0)
    sentences.push_back(fmt::format("{} stood as scenery.", Count(scenery, "thing")));
  if (const int64_t outside = FramesWithSomethingOutsideZones(results); outside > 0) {
    sentences.push_back(
        fmt::format("Zones left out what the teacher saw in {}.", Count(outside, "frame")));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string Cost(const ScanResults& results) {
  const double share = static_cast<double>(results.frames_taught) /
                       static_cast<double>(std::max<int64_t>(results.frames_analysed, 1));
  const std::string closer =
      results.close_looks > 0 ? fmt::format(", {} of them twice", results.close_looks) : "";
  return fmt::format("The teacher saw {} of {} ({:.1f}%){}, and the scan took {}.",
                     results.frames_taught, Count(results.frames_analysed, "analysed frame"),
                     100 * share, closer, Duration(results.wall_s));
}

std::string Unfinished(const ScanResults& results) {
  std::vector<std::string> sentences;
  if (results.state == ScanState::kInterrupted && results.in_second_pass) {
    sentences.emplace_back(
        "The scan was stopped during a second pass; any later camera was not looked at.");
  } else if (results.state == ScanState::kInterrupted) {
    std::string place;
    if (!results.files.empty() && !results.files.back().scanned.empty()) {
      const FileResult& last = results.files.back();
      place = fmt::format(" at {} in {}", FormatOffset(last.scanned.back().end), last.name);
    }
    sentences.push_back(
        fmt::format("The scan was stopped{}; what follows was not looked at.", place));
  }
  if (results.FilesFailed() > 0) {
    sentences.push_back(
        fmt::format("{} could not be scanned.", Count(results.FilesFailed(), "file")));
  }
  const int64_t warned = std::ranges::count_if(
      results.files, [](const FileResult& file) { return !file.warnings.empty(); });
  if (warned > 0) {
    sentences.push_back(fmt::format("{} gave warnings, and may not have been scanned in full.",
                                    Count(warned, "file")));
  }
  std::ranges::copy(results.notices, std::back_inserter(sentences));
  if (results.files_ignored > 0) {
    sentences.push_back(fmt::format("Passed over {} not named like a video or a picture.",
                                    Count(results.files_ignored, "file")));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace

SummaryText Summarise(const ScanResults& results) {
  return {.found = Found(results),
          .details = Details(results),
          .cost = Cost(results),
          .misses = DescribeMisses(results),
          .pictures = DescribeSkippedPictures(results),
          .recall = DescribeRecall(results),
          .gate = DescribeGates(results),
          .unfinished = Unfinished(results)};
}

}  // namespace eyelid
