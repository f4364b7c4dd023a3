#include "video/bitstream/static_group_detector.h"

#include <gtest/gtest.h>

namespace eyelid::video {
namespace {

constexpr size_t kColumns = 80;
constexpr size_t kRows = 45;

struct Peak {
  size_t column;
  size_t row;
  float strength;
};

ResidualEnergyMap Group(float noise, std::initializer_list<Peak> peaks = {}) {
  ResidualEnergyMap energy{kColumns, std::vector<float>(kColumns * kRows, noise)};
  for (const Peak& peak : peaks) energy.peaks[peak.row * kColumns + peak.column] = peak.strength;
  return energy;
}

StaticGroupDetector After(int groups, const ResidualEnergyMap& energy) {
  StaticGroupDetector detector;
  while (groups-- > 0) detector.IsStatic(energy);
  return detector;
}

TEST(StaticGroupDetector, IsStricterWithACleanStream) {
  EXPECT_FALSE(After(10, Group(1)).IsStatic(Group(1, {{40, 20, 4}})));
  EXPECT_TRUE(After(10, Group(3.5F)).IsStatic(Group(3.5F, {{40, 20, 4}})));
  EXPECT_FALSE(StaticGroupDetector().IsStatic(Group(3.5F)));
}

TEST(StaticGroupDetector, NeverGetsUsedToMovement) {
  EXPECT_FALSE(After(100, Group(1, {{40, 20, 7}})).IsStatic(Group(1, {{40, 20, 7}})));
  EXPECT_FALSE(After(100, Group(4.9F)).IsStatic(Group(5.1F)));
  EXPECT_FALSE(After(10, Group(1)).IsStatic(std::nullopt));
}

TEST(StaticGroupDetector, IgnoresAClockOverlayAndNothingBesideIt) {
  const ResidualEnergyMap ticking = Group(1, {{20, 1, 90}, {20, 2, 90}});
  EXPECT_FALSE(After(3, ticking).IsStatic(ticking));
  EXPECT_TRUE(After(8, ticking).IsStatic(ticking));
  EXPECT_TRUE(After(8, ticking).IsStatic(Group(1, {{19, 1, 90}, {20, 1, 90}})));
  EXPECT_FALSE(After(8, ticking).IsStatic(Group(1, {{20, 1, 90}, {21, 1, 4}})));
  EXPECT_FALSE(After(8, ticking).IsStatic(Group(1, {{20, 1, 90}, {20, 3, 4}})));
}

TEST(StaticGroupDetector, ARoadAlongTheTopIsNoClock) {
  ResidualEnergyMap busy = Group(1);
  std::fill_n(busy.peaks.begin(), kColumns, 30);
  EXPECT_FALSE(After(20, busy).IsStatic(busy));
}

}  // namespace
}  // namespace eyelid::video
