#pragma once

#include <memory>
#include <utility>

#include "pipeline/learn/learner.h"
#include "storage/gates/gate_store.h"
#include "storage/scans/results.h"

namespace eyelid::run {

// A scan's use of the data folder. Trouble with that never stops the scan: it becomes a notice, and
// the camera starts cold or is not kept.
class GateCache {
 public:
  // With an empty `folder`, nothing is remembered. `scan` holds what all cameras' entries share.
  GateCache(std::filesystem::path folder, storage::Task task, storage::ScanHistoryEntry scan);

  // A learner that goes on from what was kept, if anything was. Then `warmed_by` names that camera.
  std::unique_ptr<pipeline::Learner> Load(const storage::CameraKey& clues,
                                          const pipeline::LearnerOptions& options,
                                          storage::GateStore::Handle& slot, std::string& warmed_by);
  void Save(const storage::CameraKey& clues, const pipeline::Learner& learner,
            const storage::GateResult& result, storage::GateStore::Handle& slot);

  std::vector<std::string> TakeNotices() { return std::exchange(notices_, {}); }

 private:
  storage::GateStore& store();
  void GiveUp(const std::exception& error);

  std::filesystem::path folder_;
  storage::Task task_;
  storage::ScanHistoryEntry scan_;
  std::unique_ptr<storage::GateStore> store_;
  std::vector<std::string> notices_;
};

}  // namespace eyelid::run
