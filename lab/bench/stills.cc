// Measures recall and teacher calls on real cameras' pictures, from a cold start, with recorded
// teachers.

#include <fmt/ranges.h>

#include "lab/bench/bench_main.h"
#include "lab/gate/parallel.h"
#include "lab/gate/scoring.h"
#include "lab/gate/trial.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

constexpr double kRecallSlack = 0.02;

struct Row {
  std::string name;
  std::string folder;
  std::string teacher;
  std::vector<std::string> find;
  double recall;
  double max_calls = 1;  // The limit on calls, as a share of the pictures.
};

std::vector<Row> Rows() {
  std::vector<Row> rows;
  for (const char* label : {"bus", "ups"}) {
    for (const double recall : {0.9, 0.95, 0.98}) {
      rows.push_back(
          {label, "avenue", "avenue.coco.json", {label}, recall, recall == 0.95 ? 0.75 : 1});
    }
  }
  for (const double recall : {0.9, 0.95, 0.98})
    rows.push_back({"ranch", "ranch", "ranch.detr.json", {}, recall});
  rows.push_back({"lake", "lake", "lake.detr.json", {"dog"}, 0.95, 0.25});
  return rows;
}

run::ScanOptions OptionsFor(const Row& row, const fs::path& folder) {
  return {.paths = {folder / row.folder},
          .find = row.find,
          .teacher = folder / row.teacher,
          .recall = row.recall};
}

// The arguments are the folder of cameras, then the rows to measure if not all: "bus" or
// "bus@0.95".
bool Measure(Arguments arguments) {
  std::vector<Row> rows = Rows();
  std::erase_if(rows, [&](const Row& row) {
    return !IsChosen(row.name, arguments.subspan(1)) &&
           !IsChosen(fmt::format("{}@{}", row.name, row.recall), arguments.subspan(1));
  });
  const std::vector<storage::FullResults> trials =
      InParallel(rows.size() * kSeeds.size(), [&](size_t job) {
        return RunTrial(OptionsFor(rows[job / kSeeds.size()], arguments[0]),
                        pipeline::GateMode::kLearned, kSeeds[job % kSeeds.size()]);
      });
  fmt::print(
      "| Camera | `--find` | Pictures | With a subject | `--recall` | Obtained (3 seeds) | Mean | "
      "Calls (3 seeds) | Target | Distilled gates used "
      "|\n|---|---|---|---|---|---|---|---|---|---|\n");
  bool all_met = true;
  auto results = trials.begin();
  for (const Row& row : rows) {
    const Reference reference(RunTrial(OptionsFor(row, arguments[0]), pipeline::GateMode::kOff));
    std::vector<double> recalls;
    std::vector<double> percents;
    Ratio caught;
    int distilled = 0;
    for (size_t seed = 0; seed < kSeeds.size(); ++seed, ++results) {
      const Score score = ScoreScan(reference, *results);
      caught += score.caught;
      if (score.caught.whole > 0) recalls.push_back(score.caught.Share());
      percents.push_back(100 * Ratio{score.calls, results->frames_analysed}.Share());
      distilled += results->gates.at(0).distilled;
    }
    const bool met = !(caught.Share() < row.recall - kRecallSlack) &&
                     std::ranges::max(percents) <= 100 * row.max_calls;
    fmt::print("| {} | {} | {} | {} | {} | {:.3f} | {} | {} | {} | {} |{}\n", row.folder,
               row.find.empty() ? "default" : row.find[0], reference.results().frames_analysed,
               reference.visits().size(), row.recall, fmt::join(recalls, ", "),
               recalls.empty() ? "" : fmt::format("**{:.3f}**", caught.Share()),
               fmt::format("{:.0f}%", fmt::join(percents, "%, ")),
               row.max_calls < 1 ? fmt::format("{:.0f}%", 100 * row.max_calls) : "", distilled,
               met ? "" : " FALLS SHORT");
    all_met = all_met && met;
  }
  return all_met;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
