#pragma once

// A gate's layers while they are trained: convolution, batch norm and ReLU, forwards and back. A
// library puts channels in a vector's lanes, and ours are too few to fill them. Here the lanes hold
// the pictures of a batch.

#include <hwy/aligned_allocator.h>

#include <span>

#include "vision/gate/network.h"
#include "vision/train/batch.h"
#include "vision/train/parameter.h"

namespace eyelid::vision {

// Batch norm has PyTorch's defaults.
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

// A 3x3 convolution, with the batch norm that follows it.
struct BackboneLayer {
  struct Affine {
    float scale = 1;
    float shift = 0;
  };

  // Starts from random weights.
  BackboneLayer(int input_channels, LayerShape layer_shape, Random& random);

  // What the batch norm does to one channel outside training.
  [[nodiscard]] Affine RunningNorm(int channel) const;

  int inputs;
  LayerShape shape;
  Parameter filters;  // [output][row][column][input]
  // The rest have one value for each output.
  Parameter gain;
  Parameter offset;
  std::vector<float> running_mean;
  std::vector<float> running_variance;
};

// A batch's inputs, in the layout that the backbone takes.
struct BackboneInput {
  void Load(std::span<const Activations> inputs);

  BatchMap map{kThumbnailWidth, kThumbnailHeight, kInputChannels};
};

class Backbone {
 public:
  // The layers must outlive the backbone.
  explicit Backbone(std::span<BackboneLayer> layers);

  // Returns the features of a whole batch, and updates the running means and variances. The input
  // must last until Backward() is done.
  const BatchMap& Forward(const BackboneInput& input);
  // The caller puts the gradient of the loss for those features here, before calling Backward().
  BatchMap& gradient() { return stages_.back().gradient; }
  // Sets the gradient of each layer's parameters.
  void Backward();

  // Returns the features as a trained gate computes them, by the running means and variances. It
  // changes no layer.
  const BatchMap& Infer(const BackboneInput& input);
  // One layer's outputs in the last pass.
  [[nodiscard]] const BatchMap& OutputsOf(size_t layer) const { return stages_[layer].outputs; }

 private:
  struct Stage {
    BackboneLayer* layer;
    BatchMap sums;  // The convolution's outputs.
    BatchMap outputs = sums;
    BatchMap gradient = sums;  // It is first that of the outputs, and then of the sums.
    // These have a value for each channel.
    std::vector<double> mean;
    std::vector<double> deviation;
    PixelValues scale;
    PixelValues shift;
  };

  [[nodiscard]] const BatchMap& InputOf(size_t stage) const;
  using Normaliser = void (*)(Stage&);
  const BatchMap& Run(const BackboneInput& input, Normaliser normalise);
  static void NormaliseByBatch(Stage& stage);
  static void NormaliseByRunning(Stage& stage);
  static void NormaliseBackwards(Stage& stage);

  const BatchMap* input_ = nullptr;
  std::vector<Stage> stages_;
};

}  // namespace eyelid::vision
