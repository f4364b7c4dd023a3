#pragma once

#include <vector>

#include "teacher/teacher.h"

namespace eyelid {

// Whether nothing that the teacher found accounts for a change in this place.
bool Unaccounted(const Box& change, const std::vector<Finding>& findings);

// Shows the teacher the surroundings of a change, enlarged, and returns the subjects that it is
// sure of there, in fractions of the whole picture. It may have overlooked one that is small or
// dark.
std::vector<Finding> LookClosely(Teacher& teacher, const Wanted& wanted, Query query,
                                 const Box& change);

}  // namespace eyelid
