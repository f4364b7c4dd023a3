#include "vision/track/correlation.h"

#include <algorithm>
#include <cmath>

namespace eyelid::vision {
namespace {

constexpr int kChannels = Image::kChannels;
// An occluding box is widened by this margin, since boxes are tight and pixels blend.
constexpr int kMarginPx = 1;
constexpr int kShakePx = 1;
constexpr int kOutlinePx = 2;
constexpr double kMinVisibleShare = 0.3;
// The variance of sensor and compression noise. Adding it makes two flat patches match, whatever
// their noise.
constexpr double kNoiseVariance = 12;
// Compression rings at a sharp edge, by about a quarter of the edge's height. This is the square of
// that share.
constexpr double kRingingShare = 1.0 / 16;
// Light changes a patch's contrast by up to this factor. A larger change has another cause.
constexpr double kMaxContrastChange = 2;

// The sums from which a correlation follows. Each channel has its own mean.
class Moments {
 public:
  void Add(const uint8_t* a, const uint8_t* b) {
    ++count_;
    for (int channel = 0; channel < kChannels; ++channel) {
      const int64_t first = a[channel];
      const int64_t second = b[channel];
      sum_a_[channel] += first;
      sum_b_[channel] += second;
      aa_ += first * first;
      bb_ += second * second;
      ab_ += first * second;
    }
  }

  [[nodiscard]] int count() const { return count_; }

  // Whether both patches are flat: neither has more texture than noise and ringing would give it.
  [[nodiscard]] bool Flat() const {
    double colour_gap = 0;
    for (int channel = 0; channel < kChannels; ++channel) {
      const double gap = static_cast<double>(sum_a_[channel] - sum_b_[channel]) / count_;
      colour_gap += gap * gap / kChannels;
    }
    return std::max(Covariance(aa_, sum_a_, sum_a_), Covariance(bb_, sum_b_, sum_b_)) <
           kNoiseVariance + kRingingShare * colour_gap;
  }

  [[nodiscard]] float Similarity() const {
    const double variance_a = Covariance(aa_, sum_a_, sum_a_);
    const double variance_b = Covariance(bb_, sum_b_, sum_b_);
    const double contrast =
        std::sqrt((variance_a + kNoiseVariance) / (variance_b + kNoiseVariance));
    const double gain = std::clamp(contrast, 1 / kMaxContrastChange, kMaxContrastChange);
    return static_cast<float>((2 * Covariance(ab_, sum_a_, sum_b_) + 2 * kNoiseVariance) /
                              (variance_a / gain + variance_b * gain + 2 * kNoiseVariance));
  }

 private:
  using Sums = std::array<int64_t, kChannels>;

  [[nodiscard]] double Covariance(int64_t products, const Sums& first, const Sums& second) const {
    int64_t scaled = products * count_;
    for (int channel = 0; channel < kChannels; ++channel)
      scaled -= first[channel] * second[channel];
    return static_cast<double>(scaled) / count_ / count_ / kChannels;
  }

  int count_ = 0;
  Sums sum_a_{};
  Sums sum_b_{};
  int64_t aa_ = 0;
  int64_t bb_ = 0;
  int64_t ab_ = 0;
};

bool BothFlat(const Image& a, const Image& b, const GridRect& rect) {
  Moments moments;
  for (int y = rect.top; y < rect.bottom; ++y) {
    for (int x = rect.left; x < rect.right; ++x) moments.Add(a.At(x, y), b.At(x, y));
  }
  return moments.count() > 0 && moments.Flat();
}

constexpr int kBlockPx = 4;

std::array<uint8_t, kChannels> BlockMean(const Image& image, int left, int top) {
  std::array<uint8_t, kChannels> mean{};
  for (int channel = 0; channel < kChannels; ++channel) {
    int sum = 0;
    for (int y = top; y < top + kBlockPx; ++y) {
      for (int x = left; x < left + kBlockPx; ++x) sum += image.At(x, y)[channel];
    }
    mean[channel] = sum / (kBlockPx * kBlockPx);
  }
  return mean;
}

template <typename Similarity>
bool MostTilesAlike(Similarity similarity) {
  constexpr int kTiles = 4;  // The number of tiles along each side.
  constexpr float kSide = 1.0F / kTiles;
  constexpr float kAlike = 0.7F;
  int alike = 0;
  for (int row = 0; row < kTiles; ++row) {
    for (int column = 0; column < kTiles; ++column) {
      if (similarity({kSide * static_cast<float>(column), kSide * static_cast<float>(row), kSide,
                      kSide}) >= kAlike)
        ++alike;
    }
  }
  return 2 * alike > kTiles * kTiles;
}

}  // namespace

std::optional<float> Correlation(const Image& a, const Image& b, const Box& box,
                                 std::span<const Box> hidden) {
  std::bitset<kThumbnailPixels> left_out;
  for (const Box& cover : hidden) {
    const GridRect rect = PixelsUnder(cover, kMarginPx);
    for (int y = rect.top; y < rect.bottom; ++y) {
      for (int x = rect.left; x < rect.right; ++x) left_out.set(y * kThumbnailWidth + x);
    }
  }
  // An untextured object in front of an untextured wall, such as a white van, shows only by its
  // outline.
  const GridRect rect = PixelsUnder(box, BothFlat(a, b, PixelsUnder(box)) ? kOutlinePx : 0);
  const int area = (rect.right - rect.left) * (rect.bottom - rect.top);
  float best = -1;
  for (int down = -kShakePx; down <= kShakePx; ++down) {
    for (int across = -kShakePx; across <= kShakePx; ++across) {
      Moments moments;
      for (int y = rect.top; y < rect.bottom; ++y) {
        const int other_y = std::clamp(y + down, 0, kThumbnailHeight - 1);
        for (int x = rect.left; x < rect.right; ++x) {
          if (left_out[y * kThumbnailWidth + x]) continue;
          moments.Add(a.At(x, y), b.At(std::clamp(x + across, 0, kThumbnailWidth - 1), other_y));
        }
      }
      if (moments.count() <= kMinVisibleShare * area) return std::nullopt;
      best = std::max(best, moments.Similarity());
    }
  }
  return best;
}

bool SameView(const Image& a, const Image& b) {
  return MostTilesAlike([&](const Box& tile) { return Correlation(a, b, tile).value_or(0); });
}

bool SamePlace(const Image& a, const Image& b) {
  const auto coarse_similarity = [&](const Box& tile) {
    const GridRect rect = PixelsUnder(tile);
    Moments moments;
    for (int y = rect.top; y < rect.bottom; y += kBlockPx) {
      for (int x = rect.left; x < rect.right; x += kBlockPx)
        moments.Add(BlockMean(a, x, y).data(), BlockMean(b, x, y).data());
    }
    return moments.Similarity();
  };
  return MostTilesAlike(coarse_similarity) || SameView(a, b);
}

}  // namespace eyelid::vision
