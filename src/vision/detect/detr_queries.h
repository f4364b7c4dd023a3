#pragma once

// What every DETR model has in common, whichever runtime or server runs it.

#include <span>

#include "vision/detect/class_names.h"
#include "vision/types/labels.h"

namespace eyelid::vision {

// Makes labels with DETR's score thresholds.
std::vector<Label> DetrLabels(const ClassNames& names);

// Reads a box that is given as its centre, width and height.
inline Box FromCentre(std::span<const float> numbers) {
  return {numbers[0] - numbers[2] / 2, numbers[1] - numbers[3] / 2, numbers[2], numbers[3]};
}

// Decodes one DETR query, from a probability for each label and a last one for "no object".
Detection ReadQuery(std::span<const float> probabilities, const Box& box,
                    std::span<const Label> labels);

}  // namespace eyelid::vision
