#pragma once

#include <memory>

#include "vision/detect/teacher.h"

namespace eyelid::vision {

inline constexpr std::string_view kColourTeacher = "demo";

// A teacher for generated scenes, which needs no download. It finds patches of vivid colour: red
// is a person, blue a car and yellow a dog.
std::unique_ptr<Teacher> MakeColourTeacher();

}  // namespace eyelid::vision
