#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/events/audit.h"
#include "pipeline/learn/learner_state.h"
#include "vision/types/labels.h"

namespace SQLite {
class Database;
}

namespace eyelid::storage {

// What a gate was trained to do. A gate is never used for another task.
struct Task {
  std::string key;      // The teacher's identity, and each wanted label with its confidence.
  std::string teacher;  // This field and those below are only for display.
  std::string looked_for;
  std::string confidence;
};

Task TaskOf(const std::string& teacher_identity, const std::string& teacher_name,
            const vision::LabelFilter& wanted);

// Where a camera's name came from, which decides how a stored gate is matched to it.
enum class NameSource : uint8_t {
  kByUser,    // The name identifies the camera, whatever it shows.
  kByFolder,  // The name identifies the camera if the view matches too.
  kByFile,    // Only the view identifies the camera.
};

// What is known of a camera when its first frame is seen.
struct CameraKey {
  std::string name;
  NameSource name_source = NameSource::kByUser;
  vision::Medium medium = vision::Medium::kVideo;
  std::string size;  // The frame size of a video, such as "640x360".
  Image view;        // A thumbnail of the first frame.
};

// One scan of one camera.
struct ScanHistoryEntry {
  std::string started;  // ISO 8601, in UTC.
  std::string footage;
  double recall = 0;
  int64_t analysed = 0;
  int64_t taught = 0;
  int gates_trained = 0;
  pipeline::AuditCounts audit;
};

struct StoredGate {
  int64_t id = 0;
  std::string camera;
  vision::Medium medium = vision::Medium::kVideo;
  Task task;
  int64_t examples = 0;
  int64_t bytes = 0;
  std::vector<ScanHistoryEntry> history;  // Oldest first.
};

// The database in the data folder, which holds what has been learned for each camera. Every change
// is one transaction, so a kill leaves the last saved state, and any number of programs may use it
// at once.
//
// An error with the folder throws std::runtime_error, and a damaged gate throws
// std::invalid_argument.
class GateStore {
 public:
  // The rows in which one scan of a camera is saved. A handle starts empty, and Save() fills it.
  struct Handle {
    int64_t gate = 0;
    int64_t scan = 0;
    std::string camera;
  };

  // Makes the folder and the database if need be, for this user alone.
  explicit GateStore(const std::filesystem::path& folder);
  ~GateStore();
  static bool Exists(const std::filesystem::path& folder);

  // Returns the gate that this camera should start from, if there is one.
  std::optional<StoredGate> Find(const CameraKey& camera_key, const Task& task);
  pipeline::LearnerState Load(int64_t gate);
  void Save(const CameraKey& camera_key, const Task& task, const pipeline::LearnerState& state,
            const ScanHistoryEntry& scan, Handle& handle);

  // Returns all the gates, ordered by camera.
  std::vector<StoredGate> List();
  void Forget(int64_t gate);
  // Drops a damaged gate's examples, and keeps its name and history for the next save.
  void Clear(int64_t gate);

 private:
  std::optional<int64_t> Match(const CameraKey& camera_key, const Task& task, bool any_name);
  StoredGate Describe(int64_t gate);
  int64_t Insert(const CameraKey& camera_key, const Task& task);
  void SaveViews(int64_t gate, const pipeline::LearnerState& state,
                 const std::vector<int64_t>& keys);
  int64_t SaveScan(int64_t gate, int64_t row, const ScanHistoryEntry& scan);

  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace eyelid::storage
