#include "lab/gate/scoring.h"

#include <gtest/gtest.h>

namespace eyelid::lab {
namespace {

// `frames` has one character for each frame, at five a second: "#" is a moving subject, "c" is a
// parked car, "." is empty and " " was not sent to the teacher.
storage::FullResults ScanOf(std::string_view frames, const std::vector<TimeSpan>& events = {}) {
  storage::FullResults results{.files = {{}}};
  storage::FileResult& file = results.files[0];
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    if (frames[frame] == ' ') continue;
    ++results.frames_taught;
    file.log.emplace_back().time = frame * 200ms;
    if (frames[frame] == '.') continue;
    const bool car = frames[frame] == 'c';
    file.log.back().sightings.push_back(
        {{{.box = {0, 0, 0.1F, 0.1F}},
          car ? vision::Kind::kVehicle : vision::Kind::kPerson,
          vision::Verdict::kFound},
         0,
         car ? vision::MotionState::kNeverMoved : vision::MotionState::kMoving});
  }
  for (const TimeSpan& span : events) file.events.push_back({.span = span});
  return results;
}

TEST(Scoring, CatchesAVisitOnlyByOneOfItsOccupiedFrames) {
  const Reference reference(ScanOf("#.........##..........##..........#.##............ccc"));
  const Score score =
      ScoreScan(reference, ScanOf("          #           ##           .                c"));
  EXPECT_EQ(score.caught.whole, 2);
  EXPECT_EQ(score.caught.part, 1);
  EXPECT_EQ(score.caught_by_size[1].whole, 2);
  EXPECT_EQ(score.WorstDelay(), 2s);
  EXPECT_EQ(score.calls, 5);
  EXPECT_EQ(score.quiet_calls.whole, 5);
  EXPECT_EQ(score.quiet_calls.part, 1);
}

TEST(Scoring, CountsSplitsMergesAndErrorsInEvents) {
  const Reference reference(ScanOf("", {{0s, 10s}, {20s, 22s}, {25s, 27s}, {40s, 50s}}));
  const Score score =
      ScoreScan(reference, ScanOf("", {{0s, 3s}, {7s, 10s}, {20s, 27s}, {41s, 48s}}));
  EXPECT_EQ(score.splits, 1);
  EXPECT_EQ(score.merges, 1);
  EXPECT_DOUBLE_EQ(score.start_error_s, 1);
  EXPECT_DOUBLE_EQ(score.end_error_s, 2);
}

}  // namespace
}  // namespace eyelid::lab
