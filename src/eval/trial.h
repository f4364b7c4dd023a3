#pragma once

#include "scan/scan.h"

namespace eyelid {

// Scans as the command does, with the teacher that the options name unless one is given, and keeps
// the results in memory only. Throws std::runtime_error if any file fails, since a measurement
// would then mislead.
FullResults RunTrial(ScanOptions options, GateMode gate, uint64_t seed = 0,
                     Teacher* teacher = nullptr);

// The same with evenly spaced calls, as many as `rival` made.
FullResults RunPeriodicTrial(ScanOptions options, const FullResults& rival,
                             Teacher* teacher = nullptr);

// For FOLDER/CLIP.mp4, with FOLDER/CLIP.detr.json as its teacher.
ScanOptions RecordedClip(const std::filesystem::path& folder, const std::string& clip,
                         std::vector<std::string> find);

}  // namespace eyelid
