#pragma once

#include <map>
#include <set>

#include "ledger/ledger.h"
#include "report/output_folder.h"
#include "scan/inputs.h"

namespace eyelid {

// Sets the files of a run against those that earlier runs have entered in a ledger.
class Reconciliation {
 public:
  // The arguments must outlive it.
  Reconciliation(const Inputs& inputs, std::span<const CameraFiles> cameras, const Shard& shard);

  // Returns whether the run goes on from the scan in this ledger. It changes nothing there.
  bool Compare(Ledger& ledger);
  // Brings the ledger that it last went on from, or an empty one, into line with the run.
  void Apply(Ledger& ledger, OutputFolder& folder, LedgerHead& head);

  // Of the entry for one of all the inputs, whether or not there is one yet.
  [[nodiscard]] int64_t IdOf(size_t input) const { return ids_[input]; }
  [[nodiscard]] int64_t bytes_left() const { return bytes_left_; }

 private:
  void Reset();
  void MatchByName(FileCard& card, std::span<const size_t> by_name);
  void MatchByContent();
  void MatchGrown();
  void Seek(std::span<const CameraFiles> cameras,
            const std::function<bool(FileCard&, size_t input)>& take);
  void Adopt(FileCard& card, size_t input);
  [[nodiscard]] bool Adopts(const FileCard& card, size_t input) const;
  std::string SetAside(Ledger& ledger, const OutputFolder& folder, const LedgerHead& earlier);
  void Rename(Ledger& ledger, const CameraFiles& camera, ScanHead& head);

  const Inputs& inputs_;
  std::span<const CameraFiles> cameras_;
  bool sharded_;
  std::filesystem::path earlier_root_;
  std::vector<int64_t> ids_;  // By input.
  int64_t last_id_ = 0;
  bool any_shared_ = false;
  std::set<int64_t> grown_;
  std::map<int64_t, FileStamp> restamped_;
  std::vector<FileCard> unmatched_;
  std::set<int64_t> replaced_;  // Among those: another file has the name now.
  std::set<int64_t> left_out_;  // Among those: it is still there, but this run is not about it.
  int64_t bytes_left_ = 0;
};

}  // namespace eyelid
