#pragma once

#include "scan/scan.h"

namespace eyelid {

// Scans from a cold start, as the command does, and keeps the results in memory only. Throws
// std::runtime_error if any file fails, since a measurement would then mislead.
ScanResults RunTrial(ScanOptions options, GateMode gate, uint64_t seed = 0);

// For FOLDER/CLIP.mp4, with FOLDER/CLIP.detr.json as its teacher.
ScanOptions RecordedClip(const std::filesystem::path& folder, const std::string& clip,
                         std::vector<std::string> find);

}  // namespace eyelid
