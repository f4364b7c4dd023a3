#pragma once

// The bodies of Open Inference's requests and responses. The readers throw std::runtime_error.

#include "vision/detect/server.h"
#include "vision/detect/tensor.h"

namespace eyelid::vision {

// With `binary`, tensors go both ways as bytes after the JSON.
TeacherServer::Request InferRequest(std::span<const Tensor> inputs, bool binary);
std::vector<Tensor> ReadInferResponse(const TeacherServer::Response& response);
std::vector<Tensor> ReadModelInputs(std::string_view metadata);

}  // namespace eyelid::vision
