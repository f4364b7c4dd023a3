#include <algorithm>
#include <cmath>

#include "vision/gate/convolution.h"

namespace eyelid::vision {

void ConvolveReference(const Convolution& layer, const Activations& input, Activations& output) {
  for (int y = 0; y < output.height; ++y) {
    for (int x = 0; x < output.width; ++x) {
      const int8_t* weight = layer.weights.data();
      for (int channel = 0; channel < layer.outputs; ++channel) {
        int32_t sum = layer.bias[channel];
        for (int row = -1; row <= 1; ++row) {
          const uint8_t* window = input.At(x * layer.stride - 1, y * layer.stride + row);
          for (int i = 0; i < kKernelSide * layer.inputs; ++i) sum += window[i] * *weight++;
        }
        const float scaled = static_cast<float>(sum) * layer.scale[channel];
        output.At(x, y)[channel] =
            static_cast<uint8_t>(std::rint(std::clamp<float>(scaled, 0, kMaxActivation)));
      }
    }
  }
}

}  // namespace eyelid::vision
