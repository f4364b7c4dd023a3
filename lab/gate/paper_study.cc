#include "lab/gate/paper_study.h"

#include <fmt/format.h>

#include <algorithm>

#include "lab/gate/experiment.h"
#include "lab/gate/parallel.h"
#include "output/report/wording.h"

namespace eyelid::lab {
namespace {

constexpr size_t kPhotosPerTestPhoto = 5;

std::vector<Experiment> AllExperiments() {
  std::vector<Experiment> all = PhaseExperiments();
  std::ranges::copy(NetworkExperiments(), std::back_inserter(all));
  return all;
}

// Every draw has the same numbers of occupied and empty photos, so that their plots line up.
DataSplit MakeSplit(PhotoSet& set, const PaperStudyOptions& options, uint64_t seed) {
  Random random(seed);
  DataSplit split{.set = set, .options = options, .seed = seed};
  std::map<bool, size_t> seen;
  for (const Photo* photo : set.Shuffled(random)) {
    (++seen[photo->example.occupied()] % kPhotosPerTestPhoto == 0 ? split.test : split.training)
        .push_back(photo);
  }
  split.training = InRuns(split.training);
  return split;
}

}  // namespace

std::vector<std::string> PaperExperiments() {
  std::vector<std::string> names;
  for (const Experiment& experiment : AllExperiments()) names.emplace_back(experiment.name);
  return names;
}

Study StudyPaper(const PaperStudyOptions& options, const ProgressLog& log_progress) {
  log_progress("reading the pictures");
  PhotoSet set(options.folder);
  std::vector<Experiment> chosen = AllExperiments();
  std::erase_if(chosen, [&](const Experiment& experiment) {
    return !options.only.empty() &&
           std::ranges::find(options.only, experiment.name) == options.only.end();
  });
  const auto draws = static_cast<size_t>(options.draws);
  std::vector<Measurements> measurements = InParallel(chosen.size() * draws, [&](size_t job) {
    const Experiment& experiment = chosen[job / draws];
    log_progress(fmt::format("{}, draw {} of {}", experiment.name, job % draws + 1, draws));
    return experiment.run(MakeSplit(set, options, options.seed + job % draws));
  });

  const DataSplit sample = MakeSplit(set, options, options.seed);
  Study study{
      .title = "The published method, rerun",
      .method = fmt::format(
          "Animals in {} pictures for training and {} for testing, over {}. AUC is on the test "
          "pictures, by each one's highest objectness. A figure is the mean, with the range over "
          "draws. A gain counts as having appeared only if it is there in every draw.",
          sample.training.size(), sample.test.size(), output::Count(options.draws, "random draw"))};
  auto own = measurements.begin();
  for (const Experiment& experiment : chosen) {
    const ExperimentResults results({own, own + options.draws});
    own += options.draws;
    std::ranges::move(experiment.describe(results, options), std::back_inserter(study.sections));
  }
  return study;
}

}  // namespace eyelid::lab
