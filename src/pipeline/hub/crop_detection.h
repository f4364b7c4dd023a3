#pragma once

#include <vector>

#include "vision/detect/teacher.h"

namespace eyelid::pipeline {

// Whether nothing that the teacher found accounts for a change in this place.
bool IsUnexplained(const Box& change, const std::vector<vision::Finding>& findings);

// Runs the teacher on an enlarged crop around a change, because in the whole picture it may have
// overlooked a small or dark subject. Returns the subjects that it is sure of there, in fractions
// of the whole picture.
std::vector<vision::Finding> DetectInCrop(vision::Teacher& teacher,
                                          const vision::LabelFilter& wanted,
                                          vision::TeacherInput input, const Box& change);

}  // namespace eyelid::pipeline
