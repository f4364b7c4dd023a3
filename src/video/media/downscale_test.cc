#include "video/media/downscale.h"

#include <algorithm>
#include <vector>

#include "base/random.h"
#include "testing/every_target.h"

namespace eyelid::video {
namespace {

TEST(Downscaling, GivesTheSameMeansOnEveryTargetAndWritesNoMore) {
  Random random(1);
  for (int width = 1; width <= 70; width += 3) {
    const int rows = random.Integer(1, 5);
    const int rows_each = 1 << random.Integer(0, 6);
    std::vector<uint8_t> large(size_t{2} * width * rows * rows_each);
    std::ranges::generate(large, [&] { return width == 1 ? 255 : random.Integer(0, 255); });
    std::vector<int> sums(size_t{1} * width * rows);
    for (size_t i = 0; i < large.size(); ++i)
      sums[i / 2 / width / rows_each * width + i / 2 % width] += large[i];
    std::vector<uint8_t> expected(sums.size() + 1);
    std::ranges::transform(sums, expected.begin(),
                           [&](int sum) { return (sum + rows_each) / (2 * rows_each); });
    test::OnEveryTarget([&] {
      std::vector<uint8_t> small(expected.size());
      DownscalePlane({large.data(), ptrdiff_t{2} * width, 2 * width, rows * rows_each},
                     {small.data(), width, width, rows});
      EXPECT_EQ(small, expected);
    });
  }
}

TEST(Downscaling, SharesARowBetweenThePixelsThatItLiesAcross) {
  std::vector<uint8_t> large = {0, 0, 0, 0, 200, 200, 0, 0, 100, 100};
  std::vector<uint8_t> small(2);
  DownscalePlane({large.data(), 2, 2, 5}, {small.data(), 1, 1, 2});
  EXPECT_NEAR(small[0], 40, 2);
  EXPECT_NEAR(small[1], 80, 2);
}

}  // namespace
}  // namespace eyelid::video
