#pragma once

#include <map>

#include "base/log.h"
#include "base/worker_thread.h"
#include "run/scan/gate_cache.h"

namespace eyelid::run {

// Runs every camera's learner on one thread of its own, so that no answer waits for training, and
// keeps what they learn in the data folder.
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

  // Loads what was kept for a camera. There is news of it even if that has no gate.
  void AddCamera(const std::string& camera);
  void RemoveCamera(const std::string& camera);
  // For the hub's loop: a learner that passes its lessons on to here, and makes no gate itself.
  std::unique_ptr<pipeline::Learner> ProxyFor(const std::string& camera);
  // For the camera's history.
  void SetCounts(const std::string& camera, storage::GateResult counts);

  std::optional<Result> TakeResult() { return news_.TryPop(); }
  [[nodiscard]] bool idle() const { return worker_.unfinished() == 0; }

 private:
  class Proxy;
  struct PerCamera {
    std::unique_ptr<pipeline::Learner> learner;
    storage::GateStore::Handle slot;
    storage::GateResult counts;
    int unsaved_lessons = 0;
  };

  void Post(const std::string& camera, std::function<void(PerCamera&)> job);
  void Learn(const std::string& camera, const pipeline::Sample& lesson);
  void Save(const std::string& camera, PerCamera& pupil);
  void HearKeeper();

  std::function<GateCache()> new_keeper_;
  GateCache gate_cache_;
  pipeline::LearnerOptions options_;
  const Log& log_;
  std::map<std::string, PerCamera> pupils_;
  Channel<Result> news_;
  WorkerThread worker_;
};

}  // namespace eyelid::run
