#pragma once

#include <vector>

#include "vision/gate/input.h"
#include "vision/types/thumbnail.h"

namespace eyelid::vision {

struct LayerShape {
  int outputs;
  int stride;
};
// The sizes follow the published family, with 6.4%, 24.5% and 100% of the parameters. Cameras run
// the medium one.
enum class GateSize : uint8_t { kSmall, kMedium, kLarge };

// Three stride-2 layers leave one pixel for each cell. In the medium gate, two more layers widen
// the receptive field to 47 pixels.
std::vector<LayerShape> ShapeOf(GateSize size);

// A trained gate, as the hub sends it: convolutions down to one pixel a cell, then a 1x1 head.
struct GateWeights {
  std::vector<Convolution> layers;
  std::vector<int8_t> head;
  float head_scale = 0;
  float head_bias = 0;

  // Throws std::invalid_argument unless the kernels can run it safely.
  void Validate() const;
  [[nodiscard]] int64_t Parameters() const;
  bool operator==(const GateWeights&) const = default;
};

// Runs a gate. It allocates nothing after construction.
class Network {
 public:
  explicit Network(GateWeights weights);

  // One logit for each cell; positive means a subject.
  CellScores Score(const Activations& input);
  // Gives the same logits as Score, bit for bit, without the vector kernels.
  CellScores ScoreByReference(const Activations& input);
  CellScores Score(const View& view);

  [[nodiscard]] const GateWeights& weights() const { return weights_; }
  // The input made from the view that was scored last.
  [[nodiscard]] const Activations& input() const { return input_; }

 private:
  [[nodiscard]] CellScores Head() const;

  GateWeights weights_;
  Activations input_ = BlankInput();
  std::vector<PackedConvolution> packed_;
  std::vector<Activations> outputs_;
};

}  // namespace eyelid::vision
