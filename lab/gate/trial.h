#pragma once

#include "run/scan/scan.h"

namespace eyelid::lab {

// Scans as the command does, with the teacher that the options name unless one is given, and keeps
// the results in memory only. Throws std::runtime_error if any file fails, since a measurement
// would then mislead.
storage::FullResults RunTrial(run::ScanOptions options, pipeline::GateMode gate, uint64_t seed = 0,
                              vision::Teacher* teacher = nullptr);

// The same with the motion detector, used as Frigate uses it.
storage::FullResults RunFrigateTrial(run::ScanOptions options, vision::Teacher* teacher = nullptr);
// The same with the published method.
storage::FullResults RunPublishedTrial(run::ScanOptions options, uint64_t seed,
                                       vision::Teacher* teacher = nullptr);
// The same with evenly spaced calls, as many as `rival` made.
storage::FullResults RunPeriodicTrial(run::ScanOptions options, const storage::FullResults& rival,
                                      vision::Teacher* teacher = nullptr);

// For FOLDER/CLIP.mp4, with FOLDER/CLIP.detr.json as its teacher.
run::ScanOptions RecordedClip(const std::filesystem::path& folder, const std::string& clip,
                              std::vector<std::string> find);

}  // namespace eyelid::lab
