#pragma once

// The vector loops of the backbone. Widths must be even, as must heights.

#include "vision/train/backbone.h"

namespace eyelid::vision {

// Every `step`th pixel each way, from this one.
struct Lattice {
  int x = 0;
  int y = 0;
  int step = 1;
};

// Each pixel of a lattice in the target becomes a weighted sum of the source's pixels at these
// offsets from the matching one of its lattice.
struct Stencil {
  Lattice from;
  Lattice to;
  std::vector<ptrdiff_t> offsets;
  std::vector<float> weights;  // [offset][source channel][target channel]
};

struct BackboneKernels {
  void (*load_inputs)(std::span<const Activations> inputs, BatchMap& map);
  void (*convolve)(const Stencil& stencil, const BatchMap& source, BatchMap& target);
  // The gradient of a layer's filters, from that of its sums.
  void (*filter_gradient)(const BatchMap& input, const BatchMap& gradient, int stride,
                          float* filters);
  // Adds up all the pixels, and their squares.
  void (*sum_moments)(const BatchMap& sums, PixelValues& plain, PixelValues& squares);
  // outputs = max(0, sums * scale + shift)
  void (*activate)(const BatchMap& sums, const PixelValues& scale, const PixelValues& shift,
                   BatchMap& outputs);
  // Zeroes the gradient where that gave zero. Adds it up, and its products with the sums.
  void (*relu_gradient)(const BatchMap& sums, const PixelValues& scale, const PixelValues& shift,
                        BatchMap& gradient, PixelValues& plain, PixelValues& products);
  // gradient = gradient * own + sums * by_sums + shift
  void (*norm_gradient)(const BatchMap& sums, const PixelValues& own, const PixelValues& by_sums,
                        const PixelValues& shift, BatchMap& gradient);
};

// The best for this processor.
BackboneKernels BestBackboneKernels();

}  // namespace eyelid::vision
