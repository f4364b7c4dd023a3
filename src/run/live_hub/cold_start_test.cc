#include <gmock/gmock.h>

#include "base/temp_folder.h"
#include "storage/gates/gate_store.h"
#include "testing/live_simulation.h"
#include "testing/plain_scene.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::run {
namespace {

// The parameter is the minimum time between responses.
class ColdStart : public testing::TestWithParam<Time> {};

TEST_P(ColdStart, AVisitBeforeTheFirstGateIsNotStoredAsEmptyAndLaterOnesAreFound) {
  const TempFolder folder;
  const std::vector<TimeSpan> visits = {{600ms, 3600ms}, {14s, 17s}, {26s, 29s}, {38s, 41s}};
  test::WritePlainScene(folder / "wall.mp4", visits, 48s);
  const std::unique_ptr<vision::Teacher> teacher = vision::MakeColourTeacher();
  {
    test::LiveSimulation simulation(*teacher, {.find = {"person"}, .data_dir = folder / "data"},
                                    {.sources = {folder / "wall.mp4"}});
    simulation.response_interval = GetParam();
    simulation.Play();
    simulation.Wait(120s);
    EXPECT_THAT(simulation.hub().Events({}), testing::SizeIs(visits.size()));
  }

  storage::GateStore store(folder / "data");
  const std::vector<vision::Example> examples = store.Load(store.List().at(0).id).examples;
  const Image wall(vision::kThumbnailWidth, vision::kThumbnailHeight, 128);
  int with_subject = 0;
  for (const vision::Example& example : examples) {
    const vision::CellMask subject =
        vision::FiredCells(vision::CellDifferences(example.view->thumbnail, wall), 60);
    if (subject.none()) continue;
    ++with_subject;
    EXPECT_TRUE(example.occupied()) << Seconds(example.view->time - test::LiveSimulation::kStart);
    EXPECT_TRUE((subject & example.targets.negative).none());
  }
  EXPECT_GE(with_subject, visits.size());
}

INSTANTIATE_TEST_SUITE_P(LateResponses, ColdStart, testing::Values(0ms, 1500ms));

}  // namespace
}  // namespace eyelid::run
