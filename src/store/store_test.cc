#include "store/store.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/files.h"
#include "core/scratch_folder.h"
#include "gate/random_gate.h"
#include "store/encoding.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

Image Pattern(uint64_t seed) {
  Random random(seed);
  Image image = BlankThumbnail();
  CellScores levels{};
  for (float& level : levels) level = random.Uniform(0, 255);
  for (int y = 0; y < kThumbnailHeight; ++y) {
    for (int x = 0; x < kThumbnailWidth; ++x) {
      std::fill_n(image.At(x, y), Image::kChannels,
                  static_cast<uint8_t>(levels[y / kCellPx * kCellColumns + x / kCellPx]));
    }
  }
  return image;
}

// Every part of it follows from the number.
Memory MemoryNumber(int number) {
  Random random(number);
  Memory memory{.parameters = {0.1F, static_cast<float>(number)},
                .weights = RandomGate(random),
                .views = {Pattern(0)},
                .runs = {{3, 0.25F, true}, {1, std::nullopt, false}},
                .progress = {1, 2, 3, number, 5, 6, 7, 0.5F, Doubt::kMissed}};
  for (int i = number; i < number + 4; ++i) {
    const auto view = std::make_shared<View>(
        View{.time = i * 1s, .thumbnail = Pattern(i), .background = Pattern(0), .fired = Cells(i)});
    view->restlessness[7] = 9;
    const std::array<Finding, 3> findings = {
        {{{.box = {0.1F, 0.2F, 0.3F, 0.4F}}, Kind::kPerson, Verdict::kFound},
         {{.box = {0.7F, 0.7F, 0.1F, 0.1F}}, Kind::kPerson, Verdict::kUnsure},
         {{.box = {0.7F, 0, 0.2F, 0.1F}},
          Kind::kVehicle,
          Verdict::kUnwanted,
          Dismissal::kOtherKind}}};
    Example& example =
        memory.examples.emplace_back(Example::OfPicture(view, std::span(findings).first(i % 4)));
    example.targets.quiet.reset(239);
    example.role = Role::kHeldOut;
    example.group = i;
    example.weight = 12;
  }
  return memory;
}

void ExpectSame(const Memory& loaded, const Memory& saved) {
  const auto bytes = [](const Memory& memory) {
    std::vector<int64_t> keys;
    keys.reserve(memory.examples.size());
    for (const Example& example : memory.examples) keys.push_back(KeyOf(*example.view));
    return EncodeMemory(memory, keys) + EncodeThumbnails(memory.views);
  };
  EXPECT_TRUE(bytes(loaded) == bytes(saved));
  EXPECT_EQ(loaded.weights, saved.weights);
  EXPECT_EQ(loaded.parameters, saved.parameters);
  ASSERT_EQ(loaded.examples.size(), saved.examples.size());
  for (size_t i = 0; i < saved.examples.size(); ++i) {
    EXPECT_EQ(loaded.examples[i].view->thumbnail.pixels, saved.examples[i].view->thumbnail.pixels);
    EXPECT_EQ(loaded.examples[i].targets.fire, saved.examples[i].targets.fire);
    EXPECT_EQ(loaded.examples[i].rejected, saved.examples[i].rejected);
  }
}

Task TaskFor(const std::string& teacher, const std::vector<std::string>& find,
             std::optional<float> confidence = {}) {
  return TaskOf(
      teacher, "name",
      {{{"person", Kind::kPerson, 0.8F}, {"cat", Kind::kAnimal, 0.8F}}, find, confidence});
}

class Storing : public testing::Test {
 protected:
  std::string Save(const CameraClues& clues, const Memory& memory = MemoryNumber(1)) {
    Store::Slot slot;
    Store(folder_).Save(clues, task_, memory, {.taught = 5}, slot);
    return slot.camera;
  }
  [[noreturn]] void SaveUntilKilled(int number) try {
    while (true) Save(porch_, MemoryNumber(number++));
  } catch (const std::exception&) {
    _exit(1);
  }
  std::string Found(const CameraClues& clues, const Task& task) {
    const std::optional<StoredGate> gate = Store(folder_).Find(clues, task);
    return gate ? gate->camera : "";
  }
  [[nodiscard]] SQLite::Database Raw() const {
    return {(folder_ / "eyelid.db").string(), SQLite::OPEN_READWRITE};
  }

  ScratchFolder scratch_;
  fs::path folder_ = scratch_ / "data";
  Task task_ = TaskFor("detr", {"person", "cat"});
  CameraClues porch_{"porch'; DROP TABLE gates;--", Naming::kByFolder, Medium::kVideo, "640x360",
                     Pattern(0)};
};

TEST_F(Storing, GivesBackWhatWasSavedFromAFolderOnlyTheUserCanRead) {
  Store store(folder_);
  Store::Slot slot;
  for (const int number : {1, 3}) {
    store.Save(porch_, task_, MemoryNumber(number), {.taught = number}, slot);
    ExpectSame(store.Load(store.Find(porch_, task_).value().id), MemoryNumber(number));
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
  porch_.naming = Naming::kByUser;
  Save(porch_);
  EXPECT_EQ(Found(porch_, TaskFor("detr", {"animal", "Person"}, 0.8F)), porch_.name);
  EXPECT_EQ(Found(porch_, TaskFor("yolo", {"person", "cat"})), "");
  EXPECT_EQ(Found(porch_, TaskFor("detr", {"person"})), "");
  EXPECT_EQ(Found(porch_, TaskFor("detr", {"person", "cat"}, 0.7F)), "");
  porch_.medium = Medium::kPictures;
  EXPECT_EQ(Found(porch_, task_), "");
}

TEST_F(Storing, KnowsACameraByItsViewUnlessTheUserNamesIt) {
  Save(porch_);
  CameraClues other = porch_;
  other.view = Pattern(99);
  EXPECT_EQ(Found(other, task_), "");
  Memory elsewhere = MemoryNumber(1);
  elsewhere.views = {other.view};
  EXPECT_EQ(Save(other, elsewhere), porch_.name + " (view 2)");
  other.naming = Naming::kByUser;
  EXPECT_EQ(Found(other, task_), porch_.name);

  CameraClues renamed = porch_;
  renamed.name = "tuesday";
  renamed.naming = Naming::kByFile;
  EXPECT_EQ(Save(renamed), porch_.name);
  renamed.naming = Naming::kByFolder;
  EXPECT_EQ(Found(renamed, task_), porch_.name);
  EXPECT_EQ(Save(renamed), "tuesday");
  renamed.size = "320x180";
  EXPECT_EQ(Found(renamed, task_), "");
}

TEST_F(Storing, ForgettingLeavesNoTrace) {
  Store store(folder_);
  Store::Slot running_scan;
  store.Save(porch_, task_, MemoryNumber(1), {}, running_scan);
  const uintmax_t bytes = fs::file_size(folder_ / "eyelid.db");
  store.Forget(store.List().at(0).id);
  store.Save(porch_, task_, MemoryNumber(1), {}, running_scan);
  EXPECT_TRUE(store.List().empty());
  EXPECT_LT(fs::file_size(folder_ / "eyelid.db"), bytes);
  EXPECT_EQ(ReadFile(folder_ / "eyelid.db").find("porch"), std::string::npos);
}

TEST_F(Storing, KeepsOnlySoManyViewsOfOneGuess) {
  for (uint64_t view = 1; view < 40; ++view) {
    porch_.view = Pattern(view);
    Save(porch_, {.views = {porch_.view}});
  }
  EXPECT_EQ(Store(folder_).List().size(), 33);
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
  EXPECT_THAT([&] { Store{folder_}; }, refusal("from a later release"));
  Raw().exec("PRAGMA application_id = 0");
  EXPECT_THAT([&] { Store{folder_}; }, refusal("Eyelid did not write it"));
  WriteFile(folder_ / "eyelid.db", std::string(5000, 'x'));
  EXPECT_THAT([&] { Store{folder_}; }, refusal("not a database"));
  EXPECT_EQ(ReadFile(folder_ / "eyelid.db"), std::string(5000, 'x'));
}

TEST(Encoding, NoticesAnyDamagedByte) {
  Random random(1);
  const Memory memory = MemoryNumber(1);
  const std::string view = EncodeView(*memory.examples[0].view);
  for (int trial = 0; trial < 100; ++trial) {
    std::string damaged = view;
    char& byte = damaged[random.Integer(6, static_cast<int>(view.size()) - 1)];
    byte = static_cast<char>(~byte);
    EXPECT_THROW(DecodeView(damaged), std::invalid_argument);
    EXPECT_THROW(DecodeView(view.substr(0, random.Next() % view.size())), std::invalid_argument);
  }
}

TEST_F(Storing, IsWholeAfterRivalWritersAreKilledAtAnyMoment) {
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
    Store store(folder_);
    const std::vector<StoredGate> gates = store.List();
    if (gates.empty()) continue;
    ASSERT_EQ(gates.size(), 1);
    const Memory memory = store.Load(gates[0].id);
    ExpectSame(memory, MemoryNumber(memory.progress.trainings));
    ++seen;
  }
}

}  // namespace
}  // namespace eyelid
