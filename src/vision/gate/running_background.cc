#include "vision/gate/running_background.h"

#include <algorithm>

namespace eyelid::vision {
namespace {

constexpr int kOneLevel = 128;
// A step of 8% of the difference keeps up with daylight. The cap of 1.2 levels keeps a passer-by
// out of the background.
constexpr int kStepDivisor = 12;
constexpr int kMaxStep = kOneLevel * 12 / 10;

// Calls `change(level, target)` for every value in the cells, and keeps the picture in step.
template <typename Change>
void Apply(const Image& thumbnail, const CellMask& cells, std::vector<int16_t>& levels,
           Image& picture, Change change) {
  constexpr int kRun = kCellPx * Image::kChannels;
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int column = 0; column < kCellColumns; ++column) {
      if (!cells[y / kCellPx * kCellColumns + column]) continue;
      const size_t start = thumbnail.Offset(column * kCellPx, y);
      const uint8_t* __restrict target = thumbnail.pixels.data() + start;
      int16_t* __restrict level = levels.data() + start;
      uint8_t* __restrict rounded = picture.pixels.data() + start;
      for (int i = 0; i < kRun; ++i) {
        level[i] = change(level[i], static_cast<int16_t>(target[i] * kOneLevel));
        rounded[i] = static_cast<uint16_t>(level[i] + kOneLevel / 2) / kOneLevel;
      }
    }
  }
}

}  // namespace

RunningBackground::RunningBackground()
    : levels_(BlankThumbnail().pixels.size()), picture_(BlankThumbnail()) {}

void RunningBackground::Update(const Image& thumbnail, const CellMask& held) {
  Apply(thumbnail, ~held, levels_, picture_, [](int16_t level, int16_t target) {
    const auto step = static_cast<int16_t>(static_cast<int16_t>(target - level) / kStepDivisor);
    return static_cast<int16_t>(level + std::clamp<int16_t>(step, -kMaxStep, kMaxStep));
  });
}

void RunningBackground::Replace(const Image& thumbnail, const CellMask& cells) {
  Apply(thumbnail, cells, levels_, picture_, [](int16_t, int16_t target) { return target; });
}

}  // namespace eyelid::vision
