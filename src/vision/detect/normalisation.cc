#include "vision/detect/normalisation.h"

namespace eyelid::vision {

std::vector<float> NormalisedPixels(const Image& image, const Normalisation& normalisation,
                                    bool planar) {
  std::vector<float> values(image.pixels.size());
  const size_t area = values.size() / Image::kChannels;
  for (size_t channel = 0; channel < Image::kChannels; ++channel) {
    const float scale = 1 / (UINT8_MAX * normalisation.deviation.at(channel));
    const float shift = normalisation.mean.at(channel) / normalisation.deviation.at(channel);
    const size_t from = normalisation.blue_first ? Image::kChannels - 1 - channel : channel;
    for (size_t pixel = 0; pixel < area; ++pixel) {
      values[planar ? channel * area + pixel : pixel * Image::kChannels + channel] =
          static_cast<float>(image.pixels[pixel * Image::kChannels + from]) * scale - shift;
    }
  }
  return values;
}

}  // namespace eyelid::vision
