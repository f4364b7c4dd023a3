#pragma once

#include <string>

#include "vision/detect/safetensors.h"

namespace eyelid::vision {

// The backbone halves the picture five times, so each token of the encoder covers this many pixels
// each way.
inline constexpr int kDetrTokenPx = 32;

// The length of each token's vector, and of its position's. Throws as DetrGraph does.
int64_t DetrFeatures(const SafetensorsFile& weights);

// The bytes of an ONNX model of DETR (Carion et al. 2020), for weights as Hugging Face names them.
// The model holds no weights: it points into their file. Throws std::runtime_error if one is
// missing.
//
// Its inputs are `pixels`, normalised, as [1, 3, height, width], and `positions`, as [token,
// feature]. For each query, its outputs are `probabilities`, of each label and then of "nothing",
// and `boxes`, as centre and size.
std::string DetrGraph(const SafetensorsFile& weights, int64_t attention_heads);

}  // namespace eyelid::vision
