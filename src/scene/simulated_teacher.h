#pragma once

#include <map>
#include <memory>

#include "scene/scene.h"
#include "teacher/teacher.h"

namespace eyelid {

// Knows who is in each generated frame, and errs as a real teacher does. It loses subjects for
// seconds at a time, most of all small ones and in the dark; it wavers; its boxes jitter; and now
// and then it takes a door or a branch for someone. The same frame always gets the same answer.
// The scenes are by the names of their files.
std::unique_ptr<Teacher> MakeSimulatedTeacher(std::map<std::string, SceneOptions> scenes);

}  // namespace eyelid
