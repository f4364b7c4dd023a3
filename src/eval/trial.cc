#include "eval/trial.h"

#include <stdexcept>

#include "core/scratch_folder.h"

namespace eyelid {

ScanResults RunTrial(ScanOptions options, GateMode gate, uint64_t seed, Teacher* teacher) {
  const ScratchFolder out;
  options.camera.gate = gate;
  options.camera.seed = seed;
  options.out = out.path();
  options.camera.skip_pictures = true;  // For the baselines. A learned gate goes by `recall`.
  options.clips = options.snapshots = false;
  ScanListener silent;
  ScanResults results = (teacher != nullptr ? Scan(options, InputsFor(options), *teacher, silent)
                                            : Scan(options, silent))
                            .results;
  for (const FileResult& file : results.files) {
    if (!file.failure.empty()) throw std::runtime_error(file.name + ": " + file.failure);
  }
  return results;
}

ScanResults RunPeriodicTrial(ScanOptions options, const ScanResults& rival, Teacher* teacher) {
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
