#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "vision/types/sighting.h"
#include "vision/types/view.h"

namespace eyelid::vision {

// Tells subjects from scenery, by following the teacher's boxes from one answer to the next.
//
// Boxes alone cannot do that: a teacher's boxes on a row of parked cars jitter, merge and flicker.
// So nothing counts as having moved, arrived or left unless the pixels agree. A track at rest never
// moves, so that no passer-by can carry it off: a thing that sets off leaves its track, and gets
// a new one.
class Tracker {
 public:
  struct Result {
    TrackChanges changes;
    CellMask settled;  // Where something came to rest or left: the background is out of date there.
  };

  // Takes the teacher's findings for a view, the unwanted ones too: they can hide things. The
  // trails, which lead up to that view, tell it who is who.
  Result Update(const std::shared_ptr<const View>& view, std::span<const Finding> findings,
                std::span<const Trajectory> trajectories = {});

  // Whether something at rest no longer looks like itself, so that the teacher should be asked.
  // Call it on every frame: it allocates nothing, and looks only once a second.
  bool SceneryChanged(const View& view);

  // The things at rest that it has no reason to think gone.
  [[nodiscard]] std::vector<StationaryObject> StationaryObjects() const;
  // Takes the word of a tracker that has seen the frames between the answers.
  void SetStationaryObjects(std::span<const StationaryObject> stationary_objects);

  // Whether this track is that of a confirmed subject, who may still be in view.
  [[nodiscard]] bool IsSubject(int track) const;
  // Whether a subject who stands would be scenery, if it were seen in its place at this time.
  [[nodiscard]] bool AnyBecomesScenery(Time time) const;
  // Where the confirmed subjects were when last seen.
  [[nodiscard]] const CellMask& subject_cells() const { return subject_cells_; }

 private:
  struct Track {
    Sighting last;
    Box place;  // Where it came to rest.
    // While it is active, how it looked on coming to rest. After that, its latest known look.
    std::shared_ptr<const View> look;
    Time rest_start{};
    Time last_there{};
    std::optional<Time> first_missed;
    int times_found = 0;
    Time next_check{};
    Time check_interval{};
    // In the answer being handled: where it was followed to, the finding that is most likely it,
    // and whether it has been seen.
    Trajectory lead;
    std::optional<size_t> heir;
    bool seen = false;
    bool obscured = false;  // It stood, and has been missed, but its place has not been seen empty.
    bool came_in = false;   // It has been seen away from the sides.
    bool departed = false;  // It is kept for a while, in case it was only hidden.
    bool forgotten = false;

    [[nodiscard]] bool Established() const;
    [[nodiscard]] bool IsSubject() const { return last.IsSubject() && !obscured; }
    [[nodiscard]] std::optional<float> DistanceTo(const Finding& finding, const View& view) const;
    [[nodiscard]] float Likeness(const View& view, std::span<const Box> hidden = {}) const;
    [[nodiscard]] bool Vacated(const View& view) const;
  };
  // One answer, as it is worked through from the front of the scene to the back.
  struct Pass {
    std::shared_ptr<const View> view;
    size_t turn = 0;  // Of the finding in hand.
    std::vector<Finding> movers;
    std::vector<Box> mover_boxes;
    Result outcome;
  };

  [[nodiscard]] float ResemblanceOf(const Finding& finding, float whole, const Pass& pass) const;
  Track* NearestActive(const Finding& finding, bool stands_out, const Pass& pass);
  Track* RestingTrackFor(const Finding& finding, float resemblance, const Pass& pass);
  Sighting Place(const Finding& finding, float resemblance, Pass& pass);
  static void Follow(Track& track, const Finding& finding, Pass& pass);
  static void Stay(Track& track, Pass& pass);
  static void MissActive(Track& track, const View& view);
  static void MissResting(Track& track, Pass& pass);
  static void Depart(Track& track, bool is_new, Time missed, Pass& pass);
  void Tidy();

  std::vector<Track> tracks_;
  // Two views, of which the earlier is at least half a minute old, or the first.
  std::shared_ptr<const View> earlier_;
  std::shared_ptr<const View> recent_;
  int next_track_ = 0;
  CellMask subject_cells_;
};

}  // namespace eyelid::vision
