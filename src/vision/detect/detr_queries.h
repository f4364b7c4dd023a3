#pragma once

// What every DETR has in common, whoever runs it.

#include <span>

#include "vision/detect/class_names.h"
#include "vision/types/labels.h"

namespace eyelid::vision {

// With DETR's working thresholds.
std::vector<Label> DetrLabels(const ClassNames& names);

// One of its queries, from a probability for each label and a last for "nothing".
Detection ReadQuery(std::span<const float> probabilities, const Box& box,
                    std::span<const Label> labels);

}  // namespace eyelid::vision
