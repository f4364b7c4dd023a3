#include "lab/tracking/identity_score.h"

#include <gtest/gtest.h>

namespace eyelid::lab {
namespace {

// Returns the track of a walker in one lane of the view, with a waypoint every `step` seconds.
vision::Trajectory Walk(float y, int first_s, int last_s, int step = 1) {
  vision::Trajectory trajectory;
  for (int second = first_s; second <= last_s; second += step)
    trajectory.push_back({second * 1s, {0.08F * static_cast<float>(second), y, 0.1F, 0.2F}});
  return trajectory;
}

double Score(const std::vector<vision::Trajectory>& truth,
             const std::vector<vision::Trajectory>& ours) {
  std::vector<Time> frames;
  for (const vision::Waypoint& frame : Walk(0, 0, 9)) frames.push_back(frame.time);
  return IdentityF1(truth, ours, frames);
}

TEST(IdentityF1, InterpolatesPathsAndCountsOnlyOneTrackForEachPerson) {
  const std::vector<vision::Trajectory> truth = {Walk(0, 0, 9), Walk(0.5F, 0, 9)};
  EXPECT_DOUBLE_EQ(Score(truth, {Walk(0.5F, 0, 9, 9), Walk(0, 0, 9, 3)}), 1);
  EXPECT_DOUBLE_EQ(Score(truth, {Walk(0, 0, 5), Walk(0, 6, 9), Walk(0.5F, 0, 9)}), 0.8);
  EXPECT_DOUBLE_EQ(Score(truth, {}), 0);
}

TEST(IdentityF1, PairsTracksForTheBestTotal) {
  vision::Trajectory swapped = Walk(0, 0, 5);
  for (const vision::Waypoint& later : Walk(0.5F, 6, 9)) swapped.push_back(later);
  // Taking the best single pair first would match 6 boxes. The two other pairs match 4 each.
  EXPECT_DOUBLE_EQ(Score({Walk(0, 0, 9), Walk(0.5F, 0, 9)}, {swapped, Walk(0, 6, 9)}), 16.0 / 34);
}

}  // namespace
}  // namespace eyelid::lab
