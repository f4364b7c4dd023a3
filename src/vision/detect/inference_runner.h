#pragma once

#include "vision/detect/model_teacher.h"
#include "vision/detect/server.h"

namespace eyelid::vision {

// A model on an Open Inference server, such as Triton or KServe. Throws std::runtime_error.
ModelSource ConnectInference(const ServerOptions& server);

}  // namespace eyelid::vision
