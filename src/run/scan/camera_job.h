#pragma once

#include "base/sync.h"
#include "run/scan/scan_context.h"

namespace eyelid::run {

// What the work on one camera's files shares. Files are known by their places among those. Changes
// reach the ledger together, at a checkpoint.
class CameraJob {
 public:
  // The arguments must outlive it.
  CameraJob(ScanContext& context, const CameraFiles& camera);

  [[nodiscard]] std::filesystem::path PathOf(size_t file) const {
    return scan.inputs.PathOf(inputs[file]);
  }
  // Any thread may call these two.
  [[nodiscard]] storage::FileKey KeyFor(size_t file) const;
  [[nodiscard]] std::optional<storage::FileRecord> Stored(size_t file) const;
  // As it stands.
  [[nodiscard]] std::optional<storage::FileRecord> Load(size_t file) const;
  void Store(storage::FileRecord entry);
  // Removes its pictures and clips.
  void Discard(const storage::FileResult& file);

  // The station for a file that begins with this frame, whose view it notes in the entry.
  CameraViews::ViewState& ViewFor(size_t file, vision::Medium medium, const video::Frame& first,
                                  storage::FileRecord& entry, bool view_is_known = false);
  // Returns the picture's name in the output folder.
  std::string SaveSnapshot(const std::string& stem, const video::Frame& frame,
                           std::span<const vision::Detection> boxes);

  // Now and then. `store_more` is called first.
  void CheckpointIfDue(const std::function<void()>& store_more = {});
  void Checkpoint();
  // The last checkpoint, and what was learned.
  void Close();

  ScanContext& scan;
  const std::span<const Input> inputs;
  GateCache gate_cache;
  CameraViews views;
  storage::Costs costs;  // Since the last checkpoint, apart from the hub's.

 private:
  void SaveLearning(bool close);

  size_t first_;
  std::map<int64_t, storage::FileRecord> changed_;  // By id.
  std::set<const CameraViews::ViewState*> used_;
  pipeline::HubCosts counted_;
  FolderSyncBatch folder_syncs_;  // Of the pictures and clips since the last checkpoint.
  Throttle checkpointing_{1s};
  Throttle saving_{30s};  // The most learning that a kill can lose.
};

}  // namespace eyelid::run
