#pragma once

#include <map>
#include <memory>

#include "run/demo/scene.h"
#include "vision/detect/teacher.h"

namespace eyelid::test {

// Makes a teacher that knows who is in each generated frame, and errs as a real detector does. It
// loses subjects for seconds at a time, most of all small ones and in the dark; its scores dip; its
// boxes jitter; and now and then it takes a door or a branch for a subject. The same frame always
// gets the same detections. `scenes` is keyed by file name.
std::unique_ptr<vision::Teacher> MakeSimulatedTeacher(
    std::map<std::string, run::SceneOptions> scenes);

}  // namespace eyelid::test
