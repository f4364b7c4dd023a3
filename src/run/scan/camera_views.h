#pragma once

#include <list>

#include "pipeline/camera/camera.h"
#include "pipeline/hub/hub.h"
#include "pipeline/messages/local_link.h"
#include "run/scan/gate_cache.h"
#include "run/scan/inputs.h"
#include "run/scan/scan_options.h"
#include "storage/scans/results.h"

namespace eyelid::run {

// The views of one scanned camera, and the hub that they reach over an in-process link.
class CameraViews {
 public:
  // The state for one view's video, or for the camera's pictures.
  struct ViewState {
    std::string address;  // The view's address on the link.
    storage::CameraKey key;
    storage::GateStore::Handle handle;
    storage::GateResult result;              // The result of this run alone.
    storage::ViewRecord record;              // The record as earlier runs left it.
    std::vector<Image> thumbnails;           // The thumbnails by which the view is recognised.
    pipeline::LearnerStats counted;          // The learner's stats already counted in `result`.
    std::optional<pipeline::Camera> camera;  // Set while the view is open.
  };

  // The references must outlive this object. `first_boot` seeds its audits, and must be unique to
  // it.
  CameraViews(vision::Teacher& teacher, const vision::LabelFilter& wanted,
              const ScanOptions& options, GateCache& gate_cache, vision::ZoneFilter zone_filter,
              uint64_t first_boot);

  // Adds a view that an earlier run recorded.
  void Restore(const Input& input, const storage::ViewRecord& record,
               std::vector<Image> thumbnails);
  // Opens and returns the view of a file that begins with this frame. Videos whose camera is only a
  // guess share a view, and so its gate, if they show the same place at the same size.
  ViewState& ViewFor(const Input& input, vision::Medium medium, const video::Frame& first,
                     std::optional<int> known_view = {});
  [[nodiscard]] bool Recognises(const ViewState& view_state, const Image& view) const;
  pipeline::Camera& Open(ViewState& view_state);
  // Saves what the open views have learned, and also closes them if `close`.
  void Save(bool close);

  // Delivers messages until none is left. Doing that after every frame makes responses and new
  // gates take effect at once in media time, however long they took. Throws if the teacher failed.
  void Drain(ViewState& view_state);
  // Drains after one of a file's frames has been processed, and adds the new audits to `counts`.
  void Drain(ViewState& view_state, storage::AnalysisCounts& counts);
  // Retrains the view's gate on its misses at once.
  void RetrainOnMisses(ViewState& view_state);

  // Returns the view's record, with its training counts summed over all runs.
  storage::ViewRecord RecordOf(ViewState& view_state);
  std::list<ViewState>& views() { return view_states_; }
  pipeline::Hub& hub() { return hub_; }

 private:
  std::unique_ptr<pipeline::Learner> LearnerFor(ViewState& view_state);
  void UpdateResult(ViewState& view_state);
  void Save(ViewState& view_state, bool close);

  const ScanOptions& options_;
  GateCache& gate_cache_;
  vision::ZoneFilter zone_filter_;
  pipeline::LocalLink link_;
  pipeline::Hub hub_;
  std::list<ViewState> view_states_;
  std::list<ViewState*> open_;  // The open views, the most recently used first.
  uint64_t boots_;
};

}  // namespace eyelid::run
