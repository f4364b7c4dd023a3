#pragma once

#include <list>

#include "camera/camera.h"
#include "hub/hub.h"
#include "link/local_link.h"
#include "report/results.h"
#include "scan/inputs.h"
#include "scan/keeper.h"
#include "scan/scan_options.h"

namespace eyelid {

// The views of one of a scan's cameras and their hub, joined by a link in this process.
class Site {
 public:
  // One view's video, or the camera's pictures.
  struct Station {
    std::string address;  // On the link.
    CameraClues clues;
    Store::Slot slot;
    GateResult result;             // Of this run.
    StationRecord record;          // As earlier runs left it.
    std::vector<Image> views;      // That it is known by.
    LearnerRecord counted;         // As much of its learner's record as is in the result.
    std::optional<Camera> camera;  // While it is open.
  };

  // The references must outlive it. `first_boot` sets its audits apart from all others.
  Site(Teacher& teacher, const Wanted& wanted, const ScanOptions& options, Keeper& keeper,
       Zoning zoning, uint64_t first_boot);

  // Adds a station that an earlier run had.
  void Recall(const Input& input, const StationRecord& record, std::vector<Image> views);
  // The station for a file that begins with this frame, open. Videos whose camera is only a guess
  // share one, and so its gate, if they show the same view at the same size.
  Station& For(const Input& input, Medium medium, const Frame& first,
               std::optional<int> known_view = {});
  [[nodiscard]] bool Recognises(const Station& station, const Image& view) const;
  Camera& Open(Station& station);
  // Saves what the open stations have learned, and closes them too if `close`.
  void Save(bool close);

  // Delivers messages until none is left. Doing that after every frame makes answers and new gates
  // take effect at once in media time, however long they took. Throws if the teacher failed.
  void Settle(Station& station);
  // The same after a look at one of a file's frames, whose audits it adds to `effort`.
  void Settle(Station& station, Effort& effort);
  // Has the station's gate learn from its misses at once.
  void Mend(Station& station);

  // Over all runs.
  StationRecord RecordOf(Station& station);
  std::list<Station>& stations() { return stations_; }
  Hub& hub() { return hub_; }

 private:
  std::unique_ptr<Learner> LearnerFor(Station& station);
  void UpdateResult(Station& station);
  void Save(Station& station, bool close);

  const ScanOptions& options_;
  Keeper& keeper_;
  Zoning zoning_;
  LocalLink link_;
  Hub hub_;
  std::list<Station> stations_;
  std::list<Station*> open_;  // The most recently used first.
  uint64_t boots_;
};

}  // namespace eyelid
