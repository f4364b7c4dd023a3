#pragma once

#include "run/scan/scan.h"

namespace eyelid::lab {

// Runs a scan as `eyelid scan` does, and keeps the results in memory only. It uses `teacher` if
// given, or else the one that the options name. Throws std::runtime_error if any file fails, since
// a measurement would then mislead.
storage::FullResults RunTrial(run::ScanOptions options, pipeline::GateMode gate, uint64_t seed = 0,
                              vision::Teacher* teacher = nullptr);

// Runs a trial with the motion detector, used as Frigate uses it.
storage::FullResults RunFrigateTrial(run::ScanOptions options, vision::Teacher* teacher = nullptr);
// Runs a trial with the published method.
storage::FullResults RunPublishedTrial(run::ScanOptions options, uint64_t seed,
                                       vision::Teacher* teacher = nullptr);
// Runs a trial with evenly spaced teacher calls, as many as `rival` made.
storage::FullResults RunPeriodicTrial(run::ScanOptions options, const storage::FullResults& rival,
                                      vision::Teacher* teacher = nullptr);

// Returns the options to scan FOLDER/CLIP.mp4, with FOLDER/CLIP.detr.json as its teacher.
run::ScanOptions RecordedClip(const std::filesystem::path& folder, const std::string& clip,
                              std::vector<std::string> find);

}  // namespace eyelid::lab
