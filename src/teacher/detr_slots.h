#pragma once

// What every DETR has in common, whoever runs it.

#include <span>

#include "core/labels.h"
#include "teacher/names.h"

namespace eyelid {

// With DETR's working thresholds.
std::vector<Label> DetrLabels(const Names& names);

// One of its queries, from a probability for each label and a last for "nothing".
Detection ReadSlot(std::span<const float> probabilities, const Box& box,
                   std::span<const Label> labels);

}  // namespace eyelid
