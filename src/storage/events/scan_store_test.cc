#include "storage/events/scan_store.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/temp_folder.h"
#include "storage/database/database.h"

namespace eyelid::storage {
namespace {

pipeline::Observation WalkerAt(int second, float x) {
  const vision::Finding finding{{.label = 1, .score = 0.9F, .box = {x, 0.2F, 0.1F, 0.3F}},
                                vision::Kind::kPerson,
                                vision::Verdict::kFound};
  pipeline::Observation observation;
  observation.time = second * 1s;
  observation.findings = {finding};
  observation.sightings = {{finding, second, vision::MotionState::kMoving, true}};
  observation.sightings[0].trajectory = {{observation.time, finding.box}};
  return observation;
}

FileRecord VideoWith(const std::vector<float>& places, int64_t id = 1) {
  FileRecord entry{.key = {.id = id, .name = "a.mp4", .camera = "yard"}};
  for (const float x : places)
    entry.file.log.push_back(WalkerAt(static_cast<int>(entry.file.log.size()), x));
  entry.file.events = {
      {.id = 5, .labels = {"person"}, .subjects = {{"person", {{0s, {}}}, {"porch"}}}}};
  return entry;
}

RC_GTEST_PROP(ScanStore, ReadsBackTheLastLogThatWasPutHoweverItChanged, ()) {
  const TempFolder folder;
  ScanStore store(folder.path());
  // Few places make it common for one log to begin with another.
  const auto logs = rc::gen::container<std::vector<float>>(rc::gen::element(-0.0F, 0.1F));
  store.Transaction([&] {
    for (int version = 0; version < 4; ++version) {
      const FileRecord put = VideoWith(*rc::gen::resize(4, logs));
      store.Put(put);
      const FileResult read = store.Entry(1).value().file;
      RC_ASSERT(std::ranges::equal(read.log, put.file.log, [](const auto& a, const auto& b) {
        return a.time == b.time && a.findings.at(0).box == b.findings.at(0).box &&
               a.sightings.at(0).trajectory == b.sightings.at(0).trajectory;
      }));
      RC_ASSERT(read.events.at(0).subjects == put.file.events[0].subjects);
    }
  });
}

TEST(ScanStore, KeepsTheRowsOfALogThatHasOnlyGrownAndNamesTheirLabels) {
  const TempFolder folder;
  ScanStore store(folder.path());
  ScanHeader header;
  header.scan.labels = {{"cat"}, {"person"}};
  store.Put(header);
  store.Put(VideoWith({0.1F}));
  store.Put(VideoWith({0.5F}, 2));
  store.Put(VideoWith({0.1F, 0.2F}));
  SQLite::Database database(folder / ScanStore::kFileName);
  EXPECT_EQ(database
                .execAndGet("SELECT group_concat(id || label) FROM observations JOIN detections ON "
                            "observation = id WHERE file = 1")
                .getString(),
            "1person,3person");
}

TEST(ScanStore, NoticesAnyChangeToTheRowsOfAFile) {
  for (const char* change :
       {"UPDATE observations SET time = time + 1", "DELETE FROM observations WHERE id = 2",
        "UPDATE detections SET score = 0.1", "DELETE FROM sightings",
        "UPDATE events SET possible = 1", "UPDATE events SET labels = substr(labels, 2)",
        "DELETE FROM events", "UPDATE subjects SET label = 'cat'"}) {
    const TempFolder folder;
    ScanStore store(folder.path());
    store.Put(VideoWith({0.1F, 0.2F}));
    SQLite::Database(folder / ScanStore::kFileName, SQLite::OPEN_READWRITE).exec(change);
    EXPECT_THROW(store.Entry(1), DamagedDatabase) << change;
  }
}

TEST(ScanStore, GivesAnotherScansEventsNewIdsOnlyWhereTheyClash) {
  const TempFolder folder;
  ScanStore store(folder.path());
  store.Put(VideoWith({}));
  std::vector<pipeline::Event> others = {{.id = 4}, {.id = 5}, {.id = 6}};
  store.RenumberTakenIds(others);
  EXPECT_THAT((std::array{others[0].id, others[1].id, others[2].id}),
              testing::ElementsAre(4, 7, 6));
}

}  // namespace
}  // namespace eyelid::storage
