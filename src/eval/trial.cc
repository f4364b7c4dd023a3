#include "eval/trial.h"

#include <stdexcept>

#include "core/scratch_folder.h"
#include "ledger/survey.h"

namespace eyelid {

FullResults RunTrial(ScanOptions options, GateMode gate, uint64_t seed, Teacher* teacher) {
  const ScratchFolder out;
  options.camera.gate = gate;
  options.camera.seed = seed;
  options.out = out.path();
  options.camera.skip_pictures = true;  // For the baselines. A learned gate goes by `recall`.
  options.jobs = 1;  // Its processor time is measured, and a teacher of its own need not be shared.
  options.shard.clear();
  options.sort = {};
  options.clips = options.snapshots = false;
  ScanListener silent;
  if (teacher != nullptr) {
    Scan(options, InputsFor(options), *teacher, silent);
  } else {
    Scan(options, silent);
  }
  FullResults results = ReadResults(out.path());
  for (const FileResult& file : results.files) {
    if (!file.failure.empty()) throw std::runtime_error(file.name + ": " + file.failure);
  }
  return results;
}

FullResults RunPeriodicTrial(ScanOptions options, const FullResults& rival, Teacher* teacher) {
  options.camera.periodic_share = static_cast<double>(rival.frames_taught + rival.close_looks) /
                                  static_cast<double>(rival.frames_analysed);
  return RunTrial(std::move(options), GateMode::kPeriodic, 0, teacher);
}

ScanOptions RecordedClip(const std::filesystem::path& folder, const std::string& clip,
                         std::vector<std::string> find) {
  return {.paths = {folder / (clip + ".mp4")},
          .find = std::move(find),
          .teacher = folder / (clip + ".detr.json")};
}

}  // namespace eyelid
