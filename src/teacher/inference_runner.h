#pragma once

#include "teacher/model_teacher.h"
#include "teacher/server.h"

namespace eyelid {

// A model on an Open Inference server, such as Triton or KServe. Throws std::runtime_error.
ModelSource ConnectInference(const ServerOptions& server);

}  // namespace eyelid
