#pragma once

// The bodies of Open Inference's requests and replies. Those who read throw std::runtime_error.

#include "teacher/server.h"
#include "teacher/tensor.h"

namespace eyelid {

// With `binary`, tensors go both ways as bytes after the JSON.
TeacherServer::Request InferRequest(std::span<const Tensor> inputs, bool binary);
std::vector<Tensor> ReadInferReply(const TeacherServer::Reply& reply);
std::vector<Tensor> ReadModelInputs(std::string_view metadata);

}  // namespace eyelid
