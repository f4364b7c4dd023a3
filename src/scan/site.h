#pragma once

#include <list>
#include <map>

#include "camera/camera.h"
#include "hub/hub.h"
#include "link/local_link.h"
#include "report/results.h"
#include "scan/inputs.h"
#include "scan/keeper.h"
#include "scan/scan_options.h"

namespace eyelid {

// The cameras of a scan and their hub, joined by a link in this process.
class Site {
 public:
  // One camera's video, or its pictures.
  struct Station {
    std::string address;  // On the link.
    CameraClues clues;
    Store::Slot slot;
    GateResult result;
    std::vector<Image> views;      // That it is known by.
    LearnerRecord counted;         // As much of its learner's record as is in the result.
    std::optional<Camera> camera;  // While it is open.
  };

  // The arguments must outlive it. Throws std::invalid_argument if some camera's zones do not fit
  // the teacher.
  Site(Teacher& teacher, const Wanted& wanted, const ScanOptions& options, Keeper& keeper);

  // The station for a file that begins with this frame, open. Videos whose camera is only a guess
  // share one, and so its gate, if they show the same view at the same size.
  Station& For(const Input& input, Medium medium, const Frame& first);
  Camera& Open(Station& station);
  // Saves what the open stations have learned, and closes them too if `close`.
  void Save(bool close);

  // Delivers messages until none is left. Doing that after every frame makes answers and new gates
  // take effect at once in media time, however long they took. Throws if the teacher failed.
  void Settle(Station& station);
  // Has the station's gate learn from its misses at once.
  void Mend(Station& station);

  std::vector<GateResult> Results();
  Hub& hub() { return hub_; }

 private:
  [[nodiscard]] bool Recognises(const Station& station, const Image& view) const;
  std::unique_ptr<Learner> LearnerFor(Station& station);
  void UpdateResult(Station& station);
  void Save(Station& station, bool close);

  const ScanOptions& options_;
  Keeper& keeper_;
  std::map<std::string, Zoning> zonings_;
  LocalLink link_;
  Hub hub_;
  std::list<Station> stations_;
  std::list<Station*> open_;  // The most recently used first.
  uint64_t boots_ = 0;
};

}  // namespace eyelid
