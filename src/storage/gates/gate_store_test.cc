#include "storage/gates/gate_store.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/files.h"
#include "base/temp_folder.h"
#include "storage/gates/encoding.h"
#include "testing/random_gate.h"

namespace eyelid::storage {
namespace {

namespace fs = std::filesystem;

Image Pattern(uint64_t seed) {
  Random random(seed);
  Image image = vision::BlankThumbnail();
  vision::CellScores levels{};
  for (float& level : levels) level = random.Uniform(0, 255);
  for (int y = 0; y < vision::kThumbnailHeight; ++y) {
    for (int x = 0; x < vision::kThumbnailWidth; ++x) {
      std::fill_n(image.At(x, y), Image::kChannels,
                  static_cast<uint8_t>(
                      levels[y / vision::kCellPx * vision::kCellColumns + x / vision::kCellPx]));
    }
  }
  return image;
}

// Returns a state whose every part is determined by the number.
pipeline::LearnerState NumberedState(int number) {
  Random random(number);
  pipeline::LearnerState state{
      .parameters = {0.1F, static_cast<float>(number)},
      .weights = test::RandomGate(random),
      .views = {Pattern(0)},
      .runs = {{3, 0.25F, true}, {1, std::nullopt, false}},
      .progress = {1, 2, 3, number, 5, 6, 7, 0.5F, pipeline::FailOpenReason::kAuditMiss}};
  for (int i = number; i < number + 4; ++i) {
    const auto view = std::make_shared<vision::View>(vision::View{.time = i * 1s,
                                                                  .thumbnail = Pattern(i),
                                                                  .background = Pattern(0),
                                                                  .fired = vision::CellMask(i)});
    view->temporal_noise[7] = 9;
    const std::array<vision::Finding, 3> findings = {
        {{{.box = {0.1F, 0.2F, 0.3F, 0.4F}}, vision::Kind::kPerson, vision::Verdict::kFound},
         {{.box = {0.7F, 0.7F, 0.1F, 0.1F}}, vision::Kind::kPerson, vision::Verdict::kUnsure},
         {{.box = {0.7F, 0, 0.2F, 0.1F}},
          vision::Kind::kVehicle,
          vision::Verdict::kUnwanted,
          vision::RejectReason::kOtherKind}}};
    vision::Example& example = state.examples.emplace_back(
        vision::Example::OfPicture(view, std::span(findings).first(i % 4)));
    example.targets.negative.reset(239);
    example.split = vision::Split::kHeldOut;
    example.group = i;
    example.weight = 12;
  }
  return state;
}

void ExpectSame(const pipeline::LearnerState& loaded, const pipeline::LearnerState& saved) {
  const auto bytes = [](const pipeline::LearnerState& state) {
    std::vector<int64_t> keys;
    keys.reserve(state.examples.size());
    for (const vision::Example& example : state.examples) keys.push_back(KeyOf(*example.view));
    return EncodeLearnerState(state, keys) + EncodeThumbnails(state.views);
  };
  EXPECT_TRUE(bytes(loaded) == bytes(saved));
  EXPECT_EQ(loaded.weights, saved.weights);
  EXPECT_EQ(loaded.parameters, saved.parameters);
  ASSERT_EQ(loaded.examples.size(), saved.examples.size());
  for (size_t i = 0; i < saved.examples.size(); ++i) {
    EXPECT_EQ(loaded.examples[i].view->thumbnail.pixels, saved.examples[i].view->thumbnail.pixels);
    EXPECT_EQ(loaded.examples[i].targets.positive, saved.examples[i].targets.positive);
    EXPECT_EQ(loaded.examples[i].rejected, saved.examples[i].rejected);
  }
}

Task TaskFor(const std::string& teacher, const std::vector<std::string>& find,
             std::optional<float> confidence = {}) {
  return TaskOf(teacher, "name",
                {{{"person", vision::Kind::kPerson, 0.8F}, {"cat", vision::Kind::kAnimal, 0.8F}},
                 find,
                 confidence});
}

class Storing : public testing::Test {
 protected:
  std::string Save(const CameraKey& camera_key,
                   const pipeline::LearnerState& state = NumberedState(1)) {
    GateStore::Handle handle;
    GateStore(folder_).Save(camera_key, task_, state, {.taught = 5}, handle);
    return handle.camera;
  }
  [[noreturn]] void SaveUntilKilled(int number) try {
    while (true) Save(porch_, NumberedState(number++));
  } catch (const std::exception&) {
    _exit(1);
  }
  std::string Found(const CameraKey& camera_key, const Task& task) {
    const std::optional<StoredGate> gate = GateStore(folder_).Find(camera_key, task);
    return gate ? gate->camera : "";
  }
  [[nodiscard]] SQLite::Database Raw() const {
    return {(folder_ / "eyelid.db").string(), SQLite::OPEN_READWRITE};
  }

  TempFolder scratch_;
  fs::path folder_ = scratch_ / "data";
  Task task_ = TaskFor("detr", {"person", "cat"});
  CameraKey porch_{"porch'; DROP TABLE gates;--", NameSource::kByFolder, vision::Medium::kVideo,
                   "640x360", Pattern(0)};
};

TEST_F(Storing, GivesBackWhatWasSavedFromAFolderOnlyTheUserCanRead) {
  GateStore store(folder_);
  GateStore::Handle handle;
  for (const int number : {1, 3}) {
    store.Save(porch_, task_, NumberedState(number), {.taught = number}, handle);
    ExpectSame(store.Load(store.Find(porch_, task_).value().id), NumberedState(number));
  }
  const std::vector<StoredGate> gates = store.List();
  ASSERT_EQ(gates.size(), 1);
  EXPECT_EQ(gates[0].camera, porch_.name);
  EXPECT_EQ(gates[0].examples, 4);
  ASSERT_EQ(gates[0].history.size(), 1);
  EXPECT_EQ(gates[0].history[0].taught, 3);
  EXPECT_EQ(fs::status(folder_).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(folder_ / "eyelid.db").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Storing, NeverOffersAGateForAnotherTeacherConfidenceFindOrMedium) {
  porch_.name_source = NameSource::kByUser;
  Save(porch_);
  EXPECT_EQ(Found(porch_, TaskFor("detr", {"animal", "Person"}, 0.8F)), porch_.name);
  EXPECT_EQ(Found(porch_, TaskFor("yolo", {"person", "cat"})), "");
  EXPECT_EQ(Found(porch_, TaskFor("detr", {"person"})), "");
  EXPECT_EQ(Found(porch_, TaskFor("detr", {"person", "cat"}, 0.7F)), "");
  porch_.medium = vision::Medium::kPictures;
  EXPECT_EQ(Found(porch_, task_), "");
}

TEST_F(Storing, KnowsACameraByItsViewUnlessTheUserNamesIt) {
  Save(porch_);
  CameraKey other = porch_;
  other.view = Pattern(99);
  EXPECT_EQ(Found(other, task_), "");
  pipeline::LearnerState elsewhere = NumberedState(1);
  elsewhere.views = {other.view};
  EXPECT_EQ(Save(other, elsewhere), porch_.name + " (view 2)");
  other.name_source = NameSource::kByUser;
  EXPECT_EQ(Found(other, task_), porch_.name);

  CameraKey renamed = porch_;
  renamed.name = "tuesday";
  renamed.name_source = NameSource::kByFile;
  EXPECT_EQ(Save(renamed), porch_.name);
  renamed.name_source = NameSource::kByFolder;
  EXPECT_EQ(Found(renamed, task_), porch_.name);
  EXPECT_EQ(Save(renamed), "tuesday");
  renamed.size = "320x180";
  EXPECT_EQ(Found(renamed, task_), "");
}

TEST_F(Storing, ForgettingLeavesNoTrace) {
  GateStore store(folder_);
  GateStore::Handle running_scan;
  store.Save(porch_, task_, NumberedState(1), {}, running_scan);
  const uintmax_t bytes = fs::file_size(folder_ / "eyelid.db");
  store.Forget(store.List().at(0).id);
  store.Save(porch_, task_, NumberedState(1), {}, running_scan);
  EXPECT_TRUE(store.List().empty());
  EXPECT_LT(fs::file_size(folder_ / "eyelid.db"), bytes);
  EXPECT_EQ(ReadFile(folder_ / "eyelid.db").find("porch"), std::string::npos);
}

TEST_F(Storing, LimitsTheViewsKeptForOneGuessedName) {
  for (uint64_t view = 1; view < 40; ++view) {
    porch_.view = Pattern(view);
    Save(porch_, {.views = {porch_.view}});
  }
  EXPECT_EQ(GateStore(folder_).List().size(), 33);
  EXPECT_NE(Found(porch_, task_), "");
  porch_.view = Pattern(1);
  EXPECT_EQ(Found(porch_, task_), porch_.name);
}

TEST_F(Storing, LeavesALaterFormatAndAnotherProgramsFileAlone) {
  const auto refusal = [](const char* words) {
    return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words));
  };
  Save(porch_);
  Raw().exec("PRAGMA user_version = 2");
  EXPECT_THAT([&] { GateStore{folder_}; }, refusal("from a later release"));
  Raw().exec("PRAGMA application_id = 0");
  EXPECT_THAT([&] { GateStore{folder_}; }, refusal("Eyelid did not write it"));
  WriteFile(folder_ / "eyelid.db", std::string(5000, 'x'));
  EXPECT_THAT([&] { GateStore{folder_}; }, refusal("not a database"));
  EXPECT_EQ(ReadFile(folder_ / "eyelid.db"), std::string(5000, 'x'));
}

TEST(Encoding, NoticesAnyDamagedByte) {
  Random random(1);
  const pipeline::LearnerState state = NumberedState(1);
  const std::string view = EncodeView(*state.examples[0].view);
  for (int trial = 0; trial < 100; ++trial) {
    std::string damaged = view;
    char& byte = damaged[random.Integer(6, static_cast<int>(view.size()) - 1)];
    byte = static_cast<char>(~byte);
    EXPECT_THROW(DecodeView(damaged), std::invalid_argument);
    EXPECT_THROW(DecodeView(view.substr(0, random.Next() % view.size())), std::invalid_argument);
  }
}

TEST_F(Storing, IsIntactAfterConcurrentWritersAreKilledAtAnyMoment) {
  Random random(1);
  int seen = 0;
  for (int round = 0; round < 12 || seen < 6; ++round) {
    std::array<pid_t, 2> writers{};
    for (pid_t& writer : writers) {
      const int first = random.Integer(1, 9);
      writer = fork();
      if (writer == 0) SaveUntilKilled(first);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(random.Integer(1, 30 * (round + 1))));
    for (const pid_t writer : writers) {
      kill(writer, SIGKILL);
      int status = 0;
      waitpid(writer, &status, 0);
      ASSERT_TRUE(WIFSIGNALED(status)) << "a writer failed";
    }
    GateStore store(folder_);
    const std::vector<StoredGate> gates = store.List();
    if (gates.empty()) continue;
    ASSERT_EQ(gates.size(), 1);
    const pipeline::LearnerState state = store.Load(gates[0].id);
    ExpectSame(state, NumberedState(state.progress.trainings));
    ++seen;
  }
}

}  // namespace
}  // namespace eyelid::storage
