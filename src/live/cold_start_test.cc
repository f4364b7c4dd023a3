#include <gmock/gmock.h>

#include "core/scratch_folder.h"
#include "live/simulation.h"
#include "scene/plain_scene.h"
#include "store/store.h"
#include "teacher/colour_teacher.h"

namespace eyelid {
namespace {

// The parameter is the time from one answer to the next.
class ColdStart : public testing::TestWithParam<Time> {};

TEST_P(ColdStart, AVisitBeforeTheFirstGateIsNotStoredAsEmptyAndLaterOnesAreFound) {
  const ScratchFolder folder;
  const std::vector<Span> visits = {{600ms, 3600ms}, {14s, 17s}, {26s, 29s}, {38s, 41s}};
  WritePlainScene(folder / "wall.mp4", visits, 48s);
  const std::unique_ptr<Teacher> teacher = MakeColourTeacher();
  {
    Simulation site(*teacher, {.find = {"person"}, .data_dir = folder / "data"},
                    {.sources = {folder / "wall.mp4"}});
    site.answer_interval = GetParam();
    site.Play();
    site.Wait(120s);
    EXPECT_THAT(site.hub().Events({}), testing::SizeIs(visits.size()));
  }

  Store store(folder / "data");
  const std::vector<Example> examples = store.Load(store.List().at(0).id).examples;
  const Image wall(kThumbnailWidth, kThumbnailHeight, 128);
  int with_subject = 0;
  for (const Example& example : examples) {
    const Cells subject = Fired(CellDifferences(example.view->thumbnail, wall), 60);
    if (subject.none()) continue;
    ++with_subject;
    EXPECT_TRUE(example.occupied()) << Seconds(example.view->time - Simulation::kStart);
    EXPECT_TRUE((subject & example.targets.quiet).none());
  }
  EXPECT_GE(with_subject, visits.size());
}

INSTANTIATE_TEST_SUITE_P(LateAnswers, ColdStart, testing::Values(0ms, 1500ms));

}  // namespace
}  // namespace eyelid
