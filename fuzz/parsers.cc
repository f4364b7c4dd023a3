// Feeds the same bytes to each parser. Any may refuse them; none may crash or return nonsense.

#include <cstdlib>
#include <stdexcept>

#include "core/files.h"
#include "core/scratch_folder.h"
#include "core/wall_clock.h"
#include "scan/config.h"
#include "teacher/recording.h"
#include "teacher/safetensors.h"

namespace eyelid {
namespace {

void Require(bool holds) {
  if (!holds) std::abort();
}

void FuzzTimes(std::string_view text) {
  if (const auto offset = ParseOffset(text)) Require(*offset >= Time{});
  if (const auto clock = FindWallClock(text)) {
    const auto again = FindWallClock(FormatWallClock(*clock));
    Require(again && again->reading == clock->reading);
  }
}

void FuzzRecording(std::string_view text) {
  const Recording recording = ParseRecording(text);
  for (const RecordedFile& file : recording.files) {
    for (const auto& [number, detections] : file.frames) {
      for (const Detection& detection : detections) {
        Require(number >= 0 && detection.label < std::ssize(recording.labels));
        Require(detection.score >= 0 && detection.score <= 1 && detection.box.Area() <= 1);
      }
    }
  }
}

void FuzzConfig(std::string_view text) {
  ScanOptions options;
  ParseConfig(text, "config.toml", options);
  for (const auto& [name, camera] : options.cameras) {
    Require(camera.zones.size() <= Zoning::kMostZones);
    for (const Zone& zone : camera.zones) Require(zone.polygon.size() >= 3);
  }
}

void FuzzSafetensors(std::string_view text) {
  static const ScratchFolder kFolder;
  const uint64_t length = text.size();
  WriteFile(kFolder / "model", std::string(reinterpret_cast<const char*>(&length), sizeof(length)) +
                                   std::string(text) + std::string(64, '\0'));
  SafetensorsFile file(kFolder / "model");
  size_t count = 1;
  for (const int64_t side : file.Shape("a")) count *= side;
  std::vector<float> values(count);
  file.Read("a", values);
}

}  // namespace
}  // namespace eyelid

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const auto fuzz :
       {eyelid::FuzzTimes, eyelid::FuzzRecording, eyelid::FuzzConfig, eyelid::FuzzSafetensors}) {
    try {
      fuzz({reinterpret_cast<const char*>(data), size});
    } catch (const std::runtime_error&) {
      continue;  // A refusal is a right answer.
    }
  }
  return 0;
}
