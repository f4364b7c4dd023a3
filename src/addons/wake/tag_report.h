#pragma once

#include <span>

#include "addons/radio/tag_learner.h"
#include "addons/radio/wake_report.h"

namespace eyelid::addons {

// For the dashboard. The curve is along the receiver that tells most, with the others at their
// usual levels during a visit.
WakeReport::Tag DescribeTag(const std::string& name, const TagLearner& pupil, const RssiLevels& now,
                            std::span<const WakeReport::Receiver> receivers);

}  // namespace eyelid::addons
