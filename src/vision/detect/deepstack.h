#pragma once

#include <memory>

#include "vision/detect/model_options.h"
#include "vision/detect/server.h"
#include "vision/detect/teacher.h"

namespace eyelid::vision {

// Connects to a DeepStack or CodeProject.AI server, and sends it one trial request. Throws
// std::runtime_error.
std::unique_ptr<Teacher> ConnectDeepStack(const ServerOptions& server, const ModelOptions& options);

}  // namespace eyelid::vision
