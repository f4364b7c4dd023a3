#pragma once

#include <map>
#include <memory>

#include "run/demo/scene.h"
#include "vision/detect/teacher.h"

namespace eyelid::test {

// Knows who is in each generated frame, and errs as a real teacher does. It loses subjects for
// seconds at a time, most of all small ones and in the dark; it wavers; its boxes jitter; and now
// and then it takes a door or a branch for someone. The same frame always gets the same answer.
// The scenes are by the names of their files.
std::unique_ptr<vision::Teacher> MakeSimulatedTeacher(
    std::map<std::string, run::SceneOptions> scenes);

}  // namespace eyelid::test
