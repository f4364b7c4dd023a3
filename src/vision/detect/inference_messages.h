#pragma once

// The bodies of Open Inference's requests and replies. Those who read throw std::runtime_error.

#include "vision/detect/server.h"
#include "vision/detect/tensor.h"

namespace eyelid::vision {

// With `binary`, tensors go both ways as bytes after the JSON.
TeacherServer::Request InferRequest(std::span<const Tensor> inputs, bool binary);
std::vector<Tensor> ReadInferResponse(const TeacherServer::Response& reply);
std::vector<Tensor> ReadModelInputs(std::string_view metadata);

}  // namespace eyelid::vision
