#pragma once

#include <vector>

#include "vision/detect/teacher.h"

namespace eyelid::pipeline {

// Whether nothing that the teacher found accounts for a change in this place.
bool IsUnexplained(const Box& change, const std::vector<vision::Finding>& findings);

// Shows the teacher the surroundings of a change, enlarged, and returns the subjects that it is
// sure of there, in fractions of the whole picture. It may have overlooked one that is small or
// dark.
std::vector<vision::Finding> DetectInCrop(vision::Teacher& teacher,
                                          const vision::LabelFilter& wanted,
                                          vision::TeacherInput query, const Box& change);

}  // namespace eyelid::pipeline
