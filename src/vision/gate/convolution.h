#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace eyelid::vision {

// Activations use seven bits. Two products with int8 weights then fit an int16, so x86's fastest
// multiply, which saturates there, gives the same sums as every other processor.
inline constexpr int kMaxActivation = 127;
inline constexpr int kMaxWeight = 127;
inline constexpr int kKernelSide = 3;
inline constexpr int kFilterTaps = kKernelSide * kKernelSide;
// Channel counts are multiples of these: the bytes of one int64, and the int64s of 512 bits.
inline constexpr int kInputGroup = 8;
inline constexpr int kOutputGroup = 8;

// A feature map with its channels last, inside a one-pixel border that serves as the padding.
struct Activations {
  Activations(int width_px, int height_px, int channel_count, uint8_t border = 0)
      : width(width_px),
        height(height_px),
        channels(channel_count),
        values(RowStride() * (height_px + 2), border) {}

  [[nodiscard]] size_t RowStride() const { return static_cast<size_t>(width + 2) * channels; }
  // Coordinates of -1, `width` and `height` are the border.
  [[nodiscard]] size_t Offset(int x, int y) const {
    return (y + 1) * RowStride() + static_cast<size_t>(x + 1) * channels;
  }
  uint8_t* At(int x, int y) { return values.data() + Offset(x, y); }
  [[nodiscard]] const uint8_t* At(int x, int y) const { return values.data() + Offset(x, y); }

  int width;
  int height;
  int channels;
  std::vector<uint8_t> values;
};

// A 3x3 convolution and ReLU: clamp(round((bias + sum of products) * scale), 0, 127).
struct Convolution {
  int inputs = 0;
  int outputs = 0;
  int stride = 1;
  std::vector<int8_t> weights;  // [output][row][column][input]
  std::vector<int32_t> bias;    // The bias and the scale each have one value for each output.
  std::vector<float> scale;

  [[nodiscard]] Activations OutputFor(const Activations& input) const {
    return {(input.width - 1) / stride + 1, (input.height - 1) / stride + 1, outputs};
  }
  bool operator==(const Convolution&) const = default;
};

// The scalar reference, which the vector kernels match bit for bit.
void ConvolveReference(const Convolution& layer, const Activations& input, Activations& output);

// A convolution with its weights in the order in which the vector kernels read them.
class PackedConvolution {
 public:
  explicit PackedConvolution(Convolution layer);
  // Runs the best kernel for this processor.
  void Run(const Activations& input, Activations& output) const;

 private:
  Convolution packed_;  // Weights are [output group][input group of the window][output][input].
};

// The instruction set of the kernels in use, such as "AVX2".
std::string KernelTarget();
// Highway's number for each instruction set that has kernels and runs here, the best first.
std::vector<int64_t> RunnableKernelTargets();

}  // namespace eyelid::vision
