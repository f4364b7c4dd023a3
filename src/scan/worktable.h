#pragma once

#include "core/sync.h"
#include "scan/scan_context.h"

namespace eyelid {

// What the work on one camera's files shares. Files are known by their places among those. Changes
// reach the ledger together, at a checkpoint.
class Worktable {
 public:
  // The arguments must outlive it.
  Worktable(ScanContext& context, const CameraFiles& camera);

  [[nodiscard]] std::filesystem::path PathOf(size_t file) const {
    return scan.inputs.PathOf(inputs[file]);
  }
  // Any thread may call these two.
  [[nodiscard]] FileCard CardFor(size_t file) const;
  [[nodiscard]] std::optional<LedgerEntry> Stored(size_t file) const;
  // As it stands.
  [[nodiscard]] std::optional<LedgerEntry> Load(size_t file) const;
  void Store(LedgerEntry entry);
  // Removes its pictures and clips.
  void Discard(const FileResult& file);

  // The station for a file that begins with this frame, whose view it notes in the entry.
  Site::Station& StationFor(size_t file, Medium medium, const Frame& first, LedgerEntry& entry,
                            bool view_is_known = false);
  // Returns the picture's name in the output folder.
  std::string SaveSnapshot(const std::string& stem, const Frame& frame,
                           std::span<const Detection> boxes);

  // Now and then. `store_more` is called first.
  void CheckpointIfDue(const std::function<void()>& store_more = {});
  void Checkpoint();
  // The last checkpoint, and what was learned.
  void Close();

  ScanContext& scan;
  const std::span<const Input> inputs;
  Keeper keeper;
  Site site;
  Costs costs;  // Since the last checkpoint, apart from the hub's.

 private:
  void SaveLearning(bool close);

  size_t first_;
  std::map<int64_t, LedgerEntry> changed_;  // By id.
  std::set<const Site::Station*> used_;
  HubCosts counted_;
  FolderSyncBatch folder_syncs_;  // Of the pictures and clips since the last checkpoint.
  Throttle checkpointing_{1s};
  Throttle saving_{30s};  // The most learning that a kill can lose.
};

}  // namespace eyelid
