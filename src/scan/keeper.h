#pragma once

#include <memory>
#include <utility>

#include "learn/learner.h"
#include "report/results.h"
#include "store/store.h"

namespace eyelid {

// A scan's use of the data folder. Trouble with that never stops the scan: it becomes a notice, and
// the camera starts cold or is not kept.
class Keeper {
 public:
  // With an empty `folder`, nothing is remembered. `scan` holds what all cameras' entries share.
  Keeper(std::filesystem::path folder, Task task, ScanEntry scan);

  // A learner that goes on from what was kept, if anything was. Then `warmed_by` names that camera.
  std::unique_ptr<Learner> Resume(const CameraClues& clues, const LearnerOptions& options,
                                  Store::Slot& slot, std::string& warmed_by);
  void Keep(const CameraClues& clues, const Learner& learner, const GateResult& result,
            Store::Slot& slot);

  std::vector<std::string> TakeNotices() { return std::exchange(notices_, {}); }

 private:
  Store& store();
  void GiveUp(const std::exception& error);

  std::filesystem::path folder_;
  Task task_;
  ScanEntry scan_;
  std::unique_ptr<Store> store_;
  std::vector<std::string> notices_;
};

}  // namespace eyelid
