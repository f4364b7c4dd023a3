#include "codec/stillness.h"

#include <gtest/gtest.h>

namespace eyelid {
namespace {

constexpr size_t kColumns = 80;
constexpr size_t kRows = 45;

struct Mark {
  size_t column;
  size_t row;
  float strength;
};

Strokes Group(float noise, std::initializer_list<Mark> marks = {}) {
  Strokes strokes{kColumns, std::vector<float>(kColumns * kRows, noise)};
  for (const Mark& mark : marks)
    strokes.strongest[mark.row * kColumns + mark.column] = mark.strength;
  return strokes;
}

Stillness After(int groups, const Strokes& strokes) {
  Stillness stillness;
  while (groups-- > 0) stillness.Holds(strokes);
  return stillness;
}

TEST(Stillness, IsStricterWithACleanStream) {
  EXPECT_FALSE(After(10, Group(1)).Holds(Group(1, {{40, 20, 4}})));
  EXPECT_TRUE(After(10, Group(3.5F)).Holds(Group(3.5F, {{40, 20, 4}})));
  EXPECT_FALSE(Stillness().Holds(Group(3.5F)));
}

TEST(Stillness, NeverGetsUsedToMovement) {
  EXPECT_FALSE(After(100, Group(1, {{40, 20, 7}})).Holds(Group(1, {{40, 20, 7}})));
  EXPECT_FALSE(After(100, Group(4.9F)).Holds(Group(5.1F)));
  EXPECT_FALSE(After(10, Group(1)).Holds(std::nullopt));
}

TEST(Stillness, OverlooksAClockAndNothingBesideIt) {
  const Strokes ticking = Group(1, {{20, 1, 90}, {20, 2, 90}});
  EXPECT_FALSE(After(3, ticking).Holds(ticking));
  EXPECT_TRUE(After(8, ticking).Holds(ticking));
  EXPECT_TRUE(After(8, ticking).Holds(Group(1, {{19, 1, 90}, {20, 1, 90}})));
  EXPECT_FALSE(After(8, ticking).Holds(Group(1, {{20, 1, 90}, {21, 1, 4}})));
  EXPECT_FALSE(After(8, ticking).Holds(Group(1, {{20, 1, 90}, {20, 3, 4}})));
}

TEST(Stillness, ARoadAlongTheTopIsNoClock) {
  Strokes busy = Group(1);
  std::fill_n(busy.strongest.begin(), kColumns, 30);
  EXPECT_FALSE(After(20, busy).Holds(busy));
}

}  // namespace
}  // namespace eyelid
