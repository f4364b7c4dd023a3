#pragma once

#include <map>
#include <set>

#include "output/report/output_folder.h"
#include "run/scan/inputs.h"
#include "storage/scans/scan_store.h"

namespace eyelid::run {

// Sets the files of a run against those that earlier runs have entered in a ledger.
class ResumePlanner {
 public:
  // The arguments must outlive it.
  ResumePlanner(const Inputs& inputs, std::span<const CameraFiles> cameras,
                const storage::Shard& shard);

  // Returns whether the run goes on from the scan in this ledger. It changes nothing there.
  bool Compare(storage::ScanStore& store);
  // Brings the ledger that it last went on from, or an empty one, into line with the run.
  void Apply(storage::ScanStore& store, output::OutputFolder& folder, storage::ScanHeader& head);

  // Of the entry for one of all the inputs, whether or not there is one yet.
  [[nodiscard]] int64_t IdOf(size_t input) const { return ids_[input]; }
  [[nodiscard]] int64_t bytes_left() const { return bytes_left_; }

 private:
  void Reset();
  void MatchByName(storage::FileKey& card, std::span<const size_t> by_name);
  void MatchByContent();
  void MatchGrown();
  void Seek(std::span<const CameraFiles> cameras,
            const std::function<bool(storage::FileKey&, size_t input)>& take);
  void Adopt(storage::FileKey& card, size_t input);
  [[nodiscard]] bool Adopts(const storage::FileKey& card, size_t input) const;
  std::string SetAside(storage::ScanStore& store, const output::OutputFolder& folder,
                       const storage::ScanHeader& earlier);
  void Rename(storage::ScanStore& store, const CameraFiles& camera, storage::ScanInfo& head);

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
  std::set<int64_t> replaced_;  // Among those: another file has the name now.
  std::set<int64_t> left_out_;  // Among those: it is still there, but this run is not about it.
  int64_t bytes_left_ = 0;
};

}  // namespace eyelid::run
