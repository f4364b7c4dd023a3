#include "lab/gate/trial.h"

#include <stdexcept>

#include "base/temp_folder.h"
#include "lab/gate/baselines.h"
#include "lab/gate/published_method.h"
#include "output/results/publish.h"

namespace eyelid::lab {

storage::FullResults RunTrial(run::ScanOptions options, pipeline::GateMode gate, uint64_t seed,
                              vision::Teacher* teacher) {
  const TempFolder out;
  options.camera.gate = gate;
  options.camera.seed = seed;
  options.out = out.path();
  options.camera.skip_pictures = true;  // This affects the baselines. A learned gate uses `recall`.
  // Processor time is measured, and a teacher that is passed in need not be thread-safe.
  options.jobs = 1;
  options.shard.clear();
  options.sort = {};
  options.clips = options.snapshots = false;
  run::ScanListener silent;
  if (teacher != nullptr) {
    run::Scan(options, run::InputsFor(options), *teacher, silent);
  } else {
    run::Scan(options, silent);
  }
  storage::FullResults results = output::ReadResults(out.path());
  for (const storage::FileResult& file : results.files) {
    if (!file.failure.empty()) throw std::runtime_error(file.name + ": " + file.failure);
  }
  return results;
}

storage::FullResults RunPeriodicTrial(run::ScanOptions options, const storage::FullResults& rival,
                                      vision::Teacher* teacher) {
  const double share = static_cast<double>(rival.frames_taught + rival.crop_calls) /
                       static_cast<double>(rival.frames_analysed);
  options.make_method = [share] {
    return run::CustomMethod{.scheduler = MakePeriodicScheduler(share)};
  };
  return RunTrial(std::move(options), pipeline::GateMode::kOff, 0, teacher);
}

storage::FullResults RunFrigateTrial(run::ScanOptions options, vision::Teacher* teacher) {
  // This delay stands in for Frigate's tracker, which keeps the detector running after a detection.
  static constexpr Time kAfterDetection = 5s;
  options.make_method = [] {
    return run::CustomMethod{.scheduler = MakeFrigateScheduler(kAfterDetection)};
  };
  return RunTrial(std::move(options), pipeline::GateMode::kMotion, 0, teacher);
}

storage::FullResults RunPublishedTrial(run::ScanOptions options, uint64_t seed,
                                       vision::Teacher* teacher) {
  options.camera.network_only = true;
  options.make_method = [seed] { return MakePublishedMethod({}, {}, seed); };
  return RunTrial(std::move(options), pipeline::GateMode::kLearned, seed, teacher);
}

run::ScanOptions RecordedClip(const std::filesystem::path& folder, const std::string& clip,
                              std::vector<std::string> find) {
  return {.paths = {folder / (clip + ".mp4")},
          .find = std::move(find),
          .teacher = folder / (clip + ".detr.json")};
}

}  // namespace eyelid::lab
