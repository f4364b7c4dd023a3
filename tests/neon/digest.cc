// Prints the outputs of the camera's SIMD kernels for fixed inputs, so that processors can be
// compared.

#include <algorithm>
#include <cstdio>

#include "testing/random_gate.h"
#include "video/media/downscale.h"

namespace eyelid {
namespace {

void PrintDigest() {
  constexpr int kWidth = 1002;  // This is not a multiple of any vector width.
  constexpr int kHeight = 563;
  Random random(1);
  vision::View view;
  std::vector<uint8_t> large(size_t{kWidth} * kHeight);
  for (auto* levels :
       {&large, &view.thumbnail.pixels, &view.background.pixels, &view.temporal_noise})
    std::ranges::generate(*levels, [&] { return random.Integer(0, UINT8_MAX); });
  std::vector<uint8_t> small(size_t{kWidth / 2} * vision::kThumbnailHeight);
  video::DownscalePlane({large.data(), kWidth, kWidth, kHeight},
                        {small.data(), kWidth / 2, kWidth / 2, vision::kThumbnailHeight});
  vision::Network network(test::RandomGate(random));
  for (const float logit : network.Score(view)) std::printf("%a\n", logit);
  for (const uint8_t value : network.input().values) std::printf("%d\n", value);
  for (const uint8_t level : small) std::printf("%d\n", level);
  std::fprintf(stderr, "%s\n", vision::KernelTarget().c_str());
}

}  // namespace
}  // namespace eyelid

int main() { eyelid::PrintDigest(); }
