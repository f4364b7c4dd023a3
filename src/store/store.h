#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/labels.h"
#include "events/audit.h"
#include "learn/memory.h"

namespace SQLite {
class Database;
}

namespace eyelid {

// What a gate was trained to do. One is never used for another task.
struct Task {
  std::string key;      // The teacher's identity, and each wanted label with its confidence.
  std::string teacher;  // These are for people.
  std::string looked_for;
  std::string confidence;
};

Task TaskOf(const std::string& teacher_identity, const std::string& teacher_name,
            const Wanted& wanted);

// How sure a camera's name is.
enum class Naming : uint8_t {
  kByUser,    // Whatever it shows, it is that camera.
  kByFolder,  // It is that camera if it shows the same view.
  kByFile,    // Only the view counts.
};

// What is known of a camera when its first frame is seen.
struct CameraClues {
  std::string name;
  Naming naming = Naming::kByUser;
  Medium medium = Medium::kVideo;
  std::string size;  // Of a video's frames.
  Image view;        // A thumbnail.
};

// One scan of one camera.
struct ScanEntry {
  std::string started;  // ISO 8601, in UTC.
  std::string footage;
  double recall = 0;
  int64_t analysed = 0;
  int64_t taught = 0;
  int gates_trained = 0;
  Audit audit;
};

struct StoredGate {
  int64_t id = 0;
  std::string camera;
  Medium medium = Medium::kVideo;
  Task task;
  int64_t examples = 0;
  int64_t bytes = 0;
  std::vector<ScanEntry> history;  // Oldest first.
};

// The data folder: what has been learned for each camera. Every change is one transaction, so a
// kill leaves the last saved state, and any number of programs may use it at once.
//
// Trouble with the folder throws std::runtime_error, and a damaged gate std::invalid_argument.
class Store {
 public:
  // Where one scan of a camera is saved. It starts empty.
  struct Slot {
    int64_t gate = 0;
    int64_t scan = 0;
    std::string camera;
  };

  // Makes the folder and the database if need be, for this user alone.
  explicit Store(const std::filesystem::path& folder);
  ~Store();
  static bool Exists(const std::filesystem::path& folder);

  // The gate to start from, if there is one.
  std::optional<StoredGate> Find(const CameraClues& clues, const Task& task);
  Memory Load(int64_t gate);
  void Save(const CameraClues& clues, const Task& task, const Memory& memory, const ScanEntry& scan,
            Slot& slot);

  // By camera.
  std::vector<StoredGate> List();
  void Forget(int64_t gate);
  // For a damaged gate: drops its examples, and keeps its name and history for the next save.
  void Clear(int64_t gate);

 private:
  std::optional<int64_t> Match(const CameraClues& clues, const Task& task, bool any_name);
  StoredGate Describe(int64_t gate);
  int64_t Insert(const CameraClues& clues, const Task& task);
  void SaveViews(int64_t gate, const Memory& memory, const std::vector<int64_t>& keys);
  int64_t SaveScan(int64_t gate, int64_t row, const ScanEntry& scan);

  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace eyelid
