#pragma once

// Each part prints its tables, and returns whether it met its targets.

#include "lab/bench/speed/footage.h"
#include "lab/bench/targets.h"

namespace eyelid::lab {

struct Setting {
  std::filesystem::path footage;
  std::string eyelid;
  std::string dvr_scan;
  std::vector<std::string> reference_teacher;  // The command that runs DETR in transformers.
};

bool MeasureColdScans(const Setting& setting);
bool MeasureWarmScans(const Setting& setting);
bool MeasureSkimming(const Setting& setting);
bool MeasureTraining(const Setting& setting);
bool MeasureTeacherCall(const Setting& setting);
bool MeasureGatePass(const Setting& setting);
bool MeasureQuietFrame(const Setting& setting);

}  // namespace eyelid::lab
