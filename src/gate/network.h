#pragma once

#include <vector>

#include "core/thumbnail.h"
#include "gate/convolution.h"

namespace eyelid {

struct LayerShape {
  int outputs;
  int stride;
};
// Three halvings reach one pixel a cell; two more layers widen its view to 47 pixels.
inline constexpr std::array<LayerShape, 5> kGateShape = {
    {{8, 2}, {16, 2}, {24, 2}, {24, 1}, {24, 1}}};

// A trained gate, as the hub sends it: convolutions down to one pixel a cell, then a 1x1 head.
struct GateWeights {
  std::vector<Convolution> layers;
  std::vector<int8_t> head;
  float head_scale = 0;
  float head_bias = 0;

  // Throws std::invalid_argument unless the kernels can run it safely.
  void Validate() const;
};

// Runs a gate. It allocates nothing after construction.
class Network {
 public:
  explicit Network(GateWeights weights);

  // One logit for each cell; positive means a subject.
  CellScores Score(const Activations& input);
  // The same, bit for bit, without the vector kernels.
  CellScores ScoreByReference(const Activations& input);

 private:
  [[nodiscard]] CellScores Head() const;

  GateWeights weights_;
  std::vector<PackedConvolution> packed_;
  std::vector<Activations> outputs_;
};

}  // namespace eyelid
