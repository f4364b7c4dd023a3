#pragma once

#include <span>

#include "addons/radio/tag_learner.h"
#include "addons/radio/wake_report.h"

namespace eyelid::addons {

// Describes a tag for the dashboard. The presence model is sampled along the most informative
// receiver, with the other receivers held at their usual levels during a visit.
WakeReport::Tag DescribeTag(const std::string& name, const TagLearner& learner,
                            const RssiLevels& now, std::span<const WakeReport::Receiver> receivers);

}  // namespace eyelid::addons
