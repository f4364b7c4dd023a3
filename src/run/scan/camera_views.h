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

// The views of one of a scan's cameras and their hub, joined by a link in this process.
class CameraViews {
 public:
  // One view's video, or the camera's pictures.
  struct ViewState {
    std::string address;  // On the link.
    storage::CameraKey key;
    storage::GateStore::Handle slot;
    storage::GateResult result;              // Of this run.
    storage::ViewRecord record;              // As earlier runs left it.
    std::vector<Image> thumbnails;           // That it is known by.
    pipeline::LearnerStats counted;          // As much of its learner's record as is in the result.
    std::optional<pipeline::Camera> camera;  // While it is open.
  };

  // The references must outlive it. `first_boot` sets its audits apart from all others.
  CameraViews(vision::Teacher& teacher, const vision::LabelFilter& wanted,
              const ScanOptions& options, GateCache& gate_cache, vision::ZoneFilter zone_filter,
              uint64_t first_boot);

  // Adds a station that an earlier run had.
  void Restore(const Input& input, const storage::ViewRecord& record, std::vector<Image> views);
  // The station for a file that begins with this frame, open. Videos whose camera is only a guess
  // share one, and so its gate, if they show the same view at the same size.
  ViewState& ViewFor(const Input& input, vision::Medium medium, const video::Frame& first,
                     std::optional<int> known_view = {});
  [[nodiscard]] bool Recognises(const ViewState& view_state, const Image& view) const;
  pipeline::Camera& Open(ViewState& view_state);
  // Saves what the open stations have learned, and closes them too if `close`.
  void Save(bool close);

  // Delivers messages until none is left. Doing that after every frame makes answers and new gates
  // take effect at once in media time, however long they took. Throws if the teacher failed.
  void Drain(ViewState& view_state);
  // The same after a look at one of a file's frames, whose audits it adds to `effort`.
  void Drain(ViewState& view_state, storage::AnalysisCounts& effort);
  // Has the station's gate learn from its misses at once.
  void RetrainOnMisses(ViewState& view_state);

  // Over all runs.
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
  std::list<ViewState*> open_;  // The most recently used first.
  uint64_t boots_;
};

}  // namespace eyelid::run
