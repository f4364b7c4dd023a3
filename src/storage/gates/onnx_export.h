#pragma once

#include <map>
#include <string>

#include "vision/gate/network.h"

namespace eyelid::storage {

// The bytes of an ONNX model that gives the same logits as our kernels. Its input `encoded` is what
// EncodeInput makes, as uint8 [1, 8, 96, 160]; its output `logits` is float [1, 1, 12, 20].
std::string ToOnnx(const vision::GateWeights& weights,
                   const std::map<std::string, std::string>& metadata);

// JSON with a view, the input made from it and our kernels' logits, for checking a port against.
std::string SampleJson(const vision::GateWeights& weights, const vision::View& view);

}  // namespace eyelid::storage
