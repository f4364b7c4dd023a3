#pragma once

#include <map>

#include "base/log.h"
#include "base/worker_thread.h"
#include "run/scan/gate_cache.h"

namespace eyelid::run {

// Runs every camera's learner on one background thread, so that no response waits for training, and
// saves what they learn in the data folder.
class TrainingWorker {
 public:
  struct Result {
    std::string camera;
    std::optional<pipeline::Gate> gate;
    int gates_trained = 0;
  };

  // `log` must outlive it.
  TrainingWorker(std::filesystem::path data_dir, storage::Task task,
                 storage::ScanHistoryEntry entry, const pipeline::LearnerOptions& options,
                 const Log& log);
  // Saves every camera.
  ~TrainingWorker();

  // Loads a camera's saved state. A Result follows even if there is no saved gate.
  void AddCamera(const std::string& camera);
  void RemoveCamera(const std::string& camera);
  void Learn(const std::string& camera, const pipeline::Sample& sample);
  // Sets the counts that are saved in the camera's history.
  void SetCounts(const std::string& camera, storage::GateResult counts);

  std::optional<Result> TakeResult() { return results_.TryPop(); }
  [[nodiscard]] bool idle() const { return worker_.unfinished() == 0; }

 private:
  struct PerCamera {
    std::unique_ptr<pipeline::Learner> learner;
    storage::GateStore::Handle handle;
    storage::GateResult counts;
    int unsaved_samples = 0;
  };

  void Post(const std::string& camera, std::function<void(PerCamera&)> job);
  void Save(const std::string& camera, PerCamera& state);
  void HandleCacheNotices();

  std::function<GateCache()> make_gate_cache_;
  GateCache gate_cache_;
  pipeline::LearnerOptions options_;
  const Log& log_;
  std::map<std::string, PerCamera> cameras_;
  Channel<Result> results_;
  WorkerThread worker_;
};

}  // namespace eyelid::run
