#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/sighting.h"
#include "core/thumbnail.h"

namespace eyelid {

// What the camera saw at one moment.
struct View {
  Time time{};
  Image thumbnail = BlankThumbnail();
  Image background = BlankThumbnail();
  Cells fired;  // By the gate.
};

struct TrackChanges {
  std::vector<Sighting> sightings;
  std::vector<Departure> departures;
  Cells settled;  // Where something became scenery or left: the background is out of date there.
};

// Tells subjects from scenery, by following the teacher's boxes from one answer to the next.
//
// Boxes alone cannot do that: a teacher's boxes on a row of parked cars jitter, merge and flicker.
// So nothing counts as having moved, arrived or left unless the pixels agree.
class Tracker {
 public:
  // Takes the teacher's findings for a view, the unwanted ones too: they can hide things.
  TrackChanges Update(const std::shared_ptr<const View>& view, std::span<const Finding> findings);

  // Whether something at rest no longer looks like itself, so that the teacher should be asked.
  // Call it on every frame: it allocates nothing, and looks only once a second.
  bool SceneryDisturbed(const View& view);

  // Where the confirmed subjects were when last seen.
  [[nodiscard]] const Cells& subject_cells() const { return subject_cells_; }

 private:
  struct Track {
    Sighting last;
    Box place;  // Where it came to rest.
    // When and how it looked on coming to rest; once it is not active, its latest known look.
    std::shared_ptr<const View> look;
    Time rest_start{};
    Time last_there{};
    std::optional<Time> first_missed;
    int times_found = 0;
    Time next_check{};
    Time check_interval{};
    bool seen = false;  // In the answer being handled.
    bool gone = false;

    [[nodiscard]] bool Established() const;
  };

  Track* NearestActive(const Finding& finding, bool stands_out);
  Track* NearestResting(const Finding& finding);
  Sighting Place(const std::shared_ptr<const View>& view, const Finding& finding, bool stands_out,
                 std::span<const Box> movers, Cells& settled);
  static void Miss(Track& track, const std::shared_ptr<const View>& view,
                   std::span<const Finding> movers, TrackChanges& changes);

  std::vector<Track> tracks_;
  int next_track_ = 0;
  Cells subject_cells_;
};

}  // namespace eyelid
