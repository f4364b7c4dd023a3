#pragma once

#include <memory>
#include <utility>

#include "pipeline/learn/learner.h"
#include "storage/events/results.h"
#include "storage/gates/gate_store.h"

namespace eyelid::run {

// Loads and saves a scan's gates in the data folder. An error there never stops the scan: it
// becomes a notice, and the camera starts cold or its gate is not saved.
class GateCache {
 public:
  // With an empty `folder`, nothing is loaded or saved. `scan` holds the fields that all cameras'
  // history entries share.
  GateCache(std::filesystem::path folder, storage::Task task, storage::ScanHistoryEntry scan);

  // Returns a learner that continues from the stored state, if there is any. If that state has a
  // trained gate, `started_from` is set to the name of the stored camera.
  std::unique_ptr<pipeline::Learner> Load(const storage::CameraKey& key,
                                          const pipeline::LearnerOptions& options,
                                          storage::GateStore::Handle& handle,
                                          std::string& started_from);
  void Save(const storage::CameraKey& key, const pipeline::Learner& learner,
            const storage::GateResult& result, storage::GateStore::Handle& handle);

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
