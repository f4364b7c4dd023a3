#pragma once

#include <memory>

#include "teacher/model_options.h"
#include "teacher/server.h"
#include "teacher/teacher.h"

namespace eyelid {

// A DeepStack or CodeProject.AI server. It is asked once at the start. Throws std::runtime_error.
std::unique_ptr<Teacher> ConnectDeepStack(const ServerOptions& server, const ModelOptions& options);

}  // namespace eyelid
