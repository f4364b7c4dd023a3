#pragma once

#include <map>

#include "core/log.h"
#include "core/worker.h"
#include "scan/keeper.h"

namespace eyelid {

// Runs every camera's learner on one thread of its own, so that no answer waits for training, and
// keeps what they learn in the data folder.
class Trainer {
 public:
  struct News {
    std::string camera;
    std::optional<Gate> gate;
    int gates_trained = 0;
  };

  // `log` must outlive it.
  Trainer(std::filesystem::path data_dir, Task task, ScanEntry entry, const LearnerOptions& options,
          const Log& log);
  // Saves every camera.
  ~Trainer();

  // Loads what was kept for a camera. There is news of it even if that has no gate.
  void Enrol(const std::string& camera);
  void Dismiss(const std::string& camera);
  // For the hub's loop: a learner that passes its lessons on to here, and makes no gate itself.
  std::unique_ptr<Learner> StandInFor(const std::string& camera);
  // For the camera's history.
  void NoteCounts(const std::string& camera, GateResult counts);

  std::optional<News> TakeNews() { return news_.TryPop(); }
  [[nodiscard]] bool idle() const { return worker_.unfinished() == 0; }

 private:
  class StandIn;
  struct Pupil {
    std::unique_ptr<Learner> learner;
    Store::Slot slot;
    GateResult counts;
    int unsaved_lessons = 0;
  };

  void Post(const std::string& camera, std::function<void(Pupil&)> job);
  void Learn(const std::string& camera, const Lesson& lesson);
  void Save(const std::string& camera, Pupil& pupil);
  void HearKeeper();

  std::function<Keeper()> new_keeper_;
  Keeper keeper_;
  LearnerOptions options_;
  const Log& log_;
  std::map<std::string, Pupil> pupils_;
  Channel<News> news_;
  Worker worker_;
};

}  // namespace eyelid
