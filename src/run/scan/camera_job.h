#pragma once

#include "base/sync.h"
#include "run/scan/scan_context.h"

namespace eyelid::run {

// The state shared by the scans of one camera's videos and pictures. A file is identified by its
// index in `inputs`. Changes are buffered, and reach the scan store together at a checkpoint.
class CameraJob {
 public:
  // The arguments must outlive the job.
  CameraJob(ScanContext& context, const CameraFiles& camera);

  [[nodiscard]] std::filesystem::path PathOf(size_t file) const {
    return scan.inputs.PathOf(inputs[file]);
  }
  // Any thread may call KeyFor() and Stored().
  [[nodiscard]] storage::FileKey KeyFor(size_t file) const;
  [[nodiscard]] std::optional<storage::FileRecord> Stored(size_t file) const;
  // Returns the file's current record, including changes made since the last checkpoint.
  [[nodiscard]] std::optional<storage::FileRecord> Load(size_t file) const;
  void Store(storage::FileRecord entry);
  // Removes the snapshots and clips of the file's events.
  void Discard(const storage::FileResult& file);

  // Returns the view of a file that begins with this frame, and records that view in the entry.
  CameraViews::ViewState& ViewFor(size_t file, vision::Medium medium, const video::Frame& first,
                                  storage::FileRecord& entry, bool view_is_known = false);
  // Returns the picture's name in the output folder.
  std::string SaveSnapshot(const std::string& stem, const video::Frame& frame,
                           std::span<const pipeline::LabelledBox> boxes);

  // Makes a checkpoint if one is due, calling `store_more` first.
  void CheckpointIfDue(const std::function<void()>& store_more = {});
  void Checkpoint();
  // Makes the last checkpoint, and saves what the gates have learned.
  void Close();

  ScanContext& scan;
  const std::span<const Input> inputs;
  GateCache gate_cache;
  pipeline::Analyser analyser;
  CameraViews views;
  storage::Costs costs;  // The costs since the last checkpoint, excluding the hub's.

 private:
  void SaveLearning(bool close);

  size_t first_;
  std::map<int64_t, storage::FileRecord> changed_;  // By id.
  std::set<const CameraViews::ViewState*> used_;
  pipeline::HubCosts counted_;
  FolderSyncBatch folder_syncs_;  // For the snapshots and clips since the last checkpoint.
  Throttle checkpointing_{1s};
  Throttle saving_{30s};  // The most learning that a kill can lose.
};

}  // namespace eyelid::run
