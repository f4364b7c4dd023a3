#include "eval/trial.h"

#include <stdexcept>

#include "core/scratch_folder.h"

namespace eyelid {

ScanResults RunTrial(ScanOptions options, GateMode gate, uint64_t seed) {
  const ScratchFolder out;
  options.camera.gate = gate;
  options.camera.seed = seed;
  options.out = out.path();
  options.clips = false;
  ScanListener silent;
  ScanResults results = Scan(options, silent).results;
  for (const FileResult& file : results.files) {
    if (!file.failure.empty()) throw std::runtime_error(file.name + ": " + file.failure);
  }
  return results;
}

ScanOptions RecordedClip(const std::filesystem::path& folder, const std::string& clip,
                         std::vector<std::string> find) {
  return {.paths = {folder / (clip + ".mp4")},
          .find = std::move(find),
          .teacher = folder / (clip + ".detr.json")};
}

}  // namespace eyelid
