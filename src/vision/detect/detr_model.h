#pragma once

#include <memory>
#include <vector>

#include "base/box.h"
#include "base/image.h"
#include "vision/detect/safetensors.h"

namespace eyelid::vision {

// The forward pass of DETR (Carion et al. 2020), in LibTorch, on weights as Hugging Face names
// them.
class DetrModel {
 public:
  struct Query {
    std::vector<float> probabilities;  // One for each label, and a last for "nothing".
    Box box;
  };

  // With zero `threads`, each call has all the cores.
  DetrModel(SafetensorsFile& weights, int attention_heads, int threads = 0);
  ~DetrModel();

  // One slot for each of the model's queries. The picture is taken at the size given.
  [[nodiscard]] std::vector<Query> Run(const Image& picture) const;

 private:
  struct Layers;
  std::unique_ptr<const Layers> layers_;
  int threads_;
};

}  // namespace eyelid::vision
