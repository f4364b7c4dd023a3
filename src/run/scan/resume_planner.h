#pragma once

#include <map>
#include <set>

#include "output/report/output_folder.h"
#include "run/scan/inputs.h"
#include "storage/events/scan_store.h"

namespace eyelid::run {

// Matches the files of a run with those that earlier runs recorded in a scan store.
class ResumePlanner {
 public:
  // The arguments must outlive the planner.
  ResumePlanner(const Inputs& inputs, std::span<const CameraFiles> cameras,
                const storage::Shard& shard);

  // Returns whether the run continues the scan in this store. The store is not changed.
  bool Compare(storage::ScanStore& store);
  // Updates the store to match the run's files. The store must be the one that Compare() last
  // accepted, or an empty one.
  void Apply(storage::ScanStore& store, output::OutputFolder& folder, storage::ScanHeader& header);

  // Returns the id of an input's entry, whether or not that has been stored yet. `input` is an
  // index among all the inputs.
  [[nodiscard]] int64_t IdOf(size_t input) const { return ids_[input]; }
  [[nodiscard]] int64_t bytes_left() const { return bytes_left_; }

 private:
  void Reset();
  void MatchByName(storage::FileKey& key, std::span<const size_t> by_name);
  void MatchByContent();
  void MatchGrown();
  void FindByFingerprint(std::span<const CameraFiles> cameras,
                         const std::function<bool(storage::FileKey&, size_t input)>& take);
  void Adopt(storage::FileKey& key, size_t input);
  [[nodiscard]] bool CanAdopt(const storage::FileKey& key, size_t input) const;
  std::string SetAside(storage::ScanStore& store, const output::OutputFolder& folder,
                       const storage::ScanHeader& earlier);
  void Rename(storage::ScanStore& store, const CameraFiles& camera, storage::ScanInfo& info);

  const Inputs& inputs_;
  std::span<const CameraFiles> cameras_;
  bool sharded_;
  std::filesystem::path earlier_root_;
  std::vector<int64_t> ids_;  // By input.
  int64_t last_id_ = 0;
  bool any_shared_ = false;
  std::set<int64_t> grown_;
  std::map<int64_t, storage::FileStamp> restamped_;
  std::vector<storage::FileKey> unmatched_;
  std::set<int64_t> replaced_;  // Unmatched entries whose name another file now has.
  std::set<int64_t> left_out_;  // Unmatched entries whose file exists, but is not in this run.
  int64_t bytes_left_ = 0;
};

}  // namespace eyelid::run
