#pragma once

#include <list>

#include "pipeline/camera/camera.h"
#include "pipeline/hub/local_hub.h"
#include "run/scan/gate_cache.h"
#include "run/scan/inputs.h"
#include "run/scan/scan_options.h"
#include "storage/events/results.h"

namespace eyelid::run {

// The views of one scanned camera. Each has its own gate, and they share the camera's analyser.
class CameraViews {
 public:
  // The state for one view's video, or for the camera's pictures.
  struct ViewState {
    storage::CameraKey key;
    storage::GateStore::Handle handle;
    storage::GateResult result;      // The result of this run alone.
    storage::ViewRecord record;      // The record as earlier runs left it.
    std::vector<Image> thumbnails;   // The thumbnails by which the view is recognised.
    pipeline::LearnerStats counted;  // The learner's stats already counted in `result`.
                                     // These two are set while the view is open.
    std::optional<pipeline::LocalHub> hub;
    std::optional<pipeline::Camera> camera;
  };

  // The references must outlive this object. `first_boot` seeds its audits, and must be unique to
  // it.
  CameraViews(pipeline::Analyser& analyser, const ScanOptions& options, GateCache& gate_cache,
              uint64_t first_boot);

  // Adds a view that an earlier run recorded.
  void Restore(const Input& input, const storage::ViewRecord& record,
               std::vector<Image> thumbnails);
  // Opens and returns the view of a file that begins with this frame. Videos whose camera is only a
  // guess share a view, and so its gate, if they show the same place at the same size.
  ViewState& ViewFor(const Input& input, vision::Medium medium, const video::Frame& first,
                     std::optional<int> known_view = {});
  [[nodiscard]] static bool Recognises(const ViewState& view_state, const Image& view);
  pipeline::Camera& Open(ViewState& view_state);
  // Saves what the open views have learned, and also closes them if `close`.
  void Save(bool close);

  // Delivers messages until none is left. Call it after every frame. Throws if the teacher fails.
  void Drain(ViewState& view_state) const;
  // Drains after one of a file's frames has been processed, and adds the new audits to `counts`.
  void Drain(ViewState& view_state, storage::AnalysisCounts& counts) const;
  // Retrains the view's gate on its misses at once.
  void RetrainOnMisses(ViewState& view_state);

  // Returns the view's record, with its training counts summed over all runs.
  static storage::ViewRecord RecordOf(ViewState& view_state);
  std::list<ViewState>& views() { return view_states_; }
  [[nodiscard]] const pipeline::HubCosts& costs() const { return costs_; }

 private:
  std::unique_ptr<pipeline::Learner> LearnerFor(ViewState& view_state);
  static void UpdateResult(ViewState& view_state);
  void Save(ViewState& view_state, bool close);

  pipeline::Analyser& analyser_;
  const ScanOptions& options_;
  GateCache& gate_cache_;
  pipeline::HubCosts costs_;
  std::list<ViewState> view_states_;
  std::list<ViewState*> open_;  // The open views, the most recently used first.
  uint64_t boots_;
};

}  // namespace eyelid::run
