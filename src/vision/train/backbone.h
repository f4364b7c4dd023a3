#pragma once

// A gate's layers while they are trained: convolution, batch norm and ReLU, forwards and back. A
// library puts channels in a vector's lanes, and ours are too few to fill them. Here the lanes hold
// the pictures of a batch.

#include <hwy/aligned_allocator.h>

#include <span>

#include "vision/gate/network.h"
#include "vision/train/batch.h"

namespace eyelid::vision {

inline constexpr double kNormMomentum = 0.1;
inline constexpr double kNormEpsilon = 1e-5;

// [row][column][channel][picture], inside a border of zeros that serves as the padding.
struct BatchMap {
  BatchMap(int width_px, int height_px, int channel_count)
      : width(width_px),
        height(height_px),
        channels(channel_count),
        values((height_px + 2) * RowStride()) {}

  [[nodiscard]] ptrdiff_t PixelStride() const { return ptrdiff_t{channels} * kBatchSize; }
  [[nodiscard]] ptrdiff_t RowStride() const { return (width + 2) * PixelStride(); }
  [[nodiscard]] ptrdiff_t Offset(int x, int y) const {
    return (y + 1) * RowStride() + (x + 1) * PixelStride();
  }
  float* At(int x, int y) { return values.data() + Offset(x, y); }
  [[nodiscard]] const float* At(int x, int y) const { return values.data() + Offset(x, y); }

  int width;
  int height;
  int channels;
  hwy::AlignedVector<float> values;
};

// A number for each channel and picture of a pixel.
using PixelValues = hwy::AlignedVector<float>;

// The caller's numbers for one layer.
struct BackboneLayer {
  struct Parameter {
    const float* values = nullptr;
    float* gradient = nullptr;
  };

  LayerShape shape{};
  Parameter filters;  // [output][row][column][input]
  Parameter gain;     // These have one for each output.
  Parameter offset;
  float* running_mean = nullptr;
  float* running_variance = nullptr;
};

// A batch's inputs, as a trunk takes them.
struct BackboneInput {
  void Load(std::span<const Activations> inputs);

  BatchMap map{kThumbnailWidth, kThumbnailHeight, kInputChannels};
};

class Backbone {
 public:
  // The numbers must outlive it.
  explicit Backbone(std::span<const BackboneLayer> layers);

  // Gives the features of a whole batch, and updates the running means and variances. The input
  // must last until Backward() is done.
  BatchMap& Forward(const BackboneInput& input);
  // Where the caller puts the gradient of those.
  BatchMap& gradient() { return stages_.back().gradient; }
  // From that, sets the gradient of every trained number.
  void Backward();

 private:
  struct Stage {
    BackboneLayer layer;
    BatchMap sums;  // Of the convolution.
    BatchMap outputs = sums;
    BatchMap gradient = sums;  // Of the outputs, and then of the sums.
    // For each channel.
    std::vector<double> mean;
    std::vector<double> deviation;
    PixelValues scale;
    PixelValues shift;
  };

  [[nodiscard]] const BatchMap& InputOf(size_t stage) const;
  static void Normalise(Stage& stage);
  static void NormaliseBackwards(Stage& stage);

  const BatchMap* input_ = nullptr;
  std::vector<Stage> stages_;
};

}  // namespace eyelid::vision
