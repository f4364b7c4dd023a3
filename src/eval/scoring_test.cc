#include "eval/scoring.h"

#include <gtest/gtest.h>

namespace eyelid {
namespace {

// One character a frame, five a second: "#" is occupied, "." is empty and " " was not asked about.
std::vector<Observation> LogOf(std::string_view frames) {
  std::vector<Observation> log;
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    if (frames[frame] == ' ') continue;
    log.emplace_back().time = frame * 200ms;
    if (frames[frame] == '#') log.back().sightings.emplace_back().verdict = Verdict::kFound;
  }
  return log;
}

TEST(Scoring, CatchesAVisitOnlyByOneOfItsOccupiedFrames) {
  const auto visits = FindVisits(LogOf("#.........##..........##..........#.##"), false);
  const VisitScore score = ScoreVisits(visits, LogOf("          #           ##           .  "));
  EXPECT_EQ(score.visits, 2);
  EXPECT_EQ(score.caught, 1);
  EXPECT_EQ(score.worst_delay, 2s);
}

TEST(Scoring, AreaUnderCurveCountsTiesAsHalf) {
  EXPECT_DOUBLE_EQ(AreaUnderCurve(std::vector<float>{1, 3}, std::vector<float>{0, 1}), 0.875);
}

}  // namespace
}  // namespace eyelid
