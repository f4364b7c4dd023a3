#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "report/formats.h"

namespace eyelid {
namespace {

// A looser bound than this tells a reader nothing.
constexpr double kUsefulBound = 0.5;

std::string Count(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 1 : 0);
  if (seconds < 6000) return fmt::format("{:.1f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string Found(const ScanResults& results) {
  const int64_t pictures = std::ranges::count_if(results.files, [](const FileResult& file) {
    return file.is_picture && file.failure.empty();
  });
  std::vector<std::string> material;
  if (results.FootageScanned() > Time{} || pictures == 0) {
    material.push_back(Duration(Seconds(results.FootageScanned())) + " of video");
  }
  if (pictures > 0) material.push_back(Count(pictures, "picture"));
  return fmt::format("Found {} in {}.", Count(results.CountEvents(), "event"),
                     fmt::join(material, " and "));
}

std::string Details(const ScanResults& results) {
  std::map<std::string, int> by_label;
  int unmoving = 0;
  for (const FileResult& file : results.files) {
    for (const ReportedEvent& event : file.events) {
      if (event.possible) continue;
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
  if (const int64_t possible = results.CountEvents(true); possible > 0) {
    sentences.push_back(fmt::format("The teacher was unsure of {} more.", possible));
  }
  int64_t scenery = 0;
  for (const CameraResult& camera : results.cameras) scenery += std::ssize(camera.scenery);
  if (scenery > 0)
    sentences.push_back(fmt::format("{} stood as scenery.", Count(scenery, "thing")));
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string Cost(const ScanResults& results) {
  const double share = static_cast<double>(results.frames_taught) /
                       static_cast<double>(std::max<int64_t>(results.frames_analysed, 1));
  return fmt::format("The teacher saw {} of {} ({:.1f}%), and the scan took {}.",
                     results.frames_taught, Count(results.frames_analysed, "analysed frame"),
                     100 * share, Duration(results.wall_s));
}

std::string Misses(const ScanResults& results) {
  const Audit& audit = results.audit;
  if (results.frames_analysed == 0) return "Nothing was checked.";
  if (results.frames_taught == results.frames_analysed) {
    return "No analysed frame was skipped. What the teacher itself overlooks is still missed.";
  }
  if (audit.checked == 0) {
    return "No skipped frame was drawn for a check, so nothing is known about misses.";
  }
  std::string text = fmt::format(
      "Of {} checked at random, {} a new or moving subject", Count(audit.checked, "skipped frame"),
      audit.occupied == 0 ? "none held" : fmt::format("{} held", audit.occupied));
  if (audit.occupied > 0) text += ", so the gate has probably missed others";
  if (const double bound = audit.MissedShareBound(); bound <= kUsefulBound) {
    text +=
        fmt::format(": at most {:.1f}% of the time skipped between visits did (95% confidence).",
                    std::ceil(1000 * bound) / 10);
  } else {
    text += "; that is too few checks to put a limit on misses.";
  }
  return text + " Checks cannot rule out a brief visit, or one that the teacher overlooks.";
}

std::string Unfinished(const ScanResults& results) {
  std::vector<std::string> sentences;
  if (results.state == ScanState::kInterrupted) {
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
          .misses = Misses(results),
          .unfinished = Unfinished(results)};
}

}  // namespace eyelid
