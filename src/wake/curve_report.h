#pragma once

#include <span>

#include "radio/pupil.h"
#include "radio/wake_report.h"

namespace eyelid {

// For the dashboard. The curve is along the receiver that tells most, with the others at their
// usual levels during a visit.
WakeReport::Tag DescribeTag(const std::string& name, const Pupil& pupil, const Levels& now,
                            std::span<const WakeReport::Receiver> receivers);

}  // namespace eyelid
