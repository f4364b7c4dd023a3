#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "vision/types/sighting.h"
#include "vision/types/view.h"

namespace eyelid::vision {

// Tells subjects from scenery, by tracking the teacher's boxes from one response to the next.
//
// Boxes alone cannot do that: a teacher's boxes on a row of parked cars jitter, merge and flicker.
// So nothing counts as having moved, arrived or left unless the pixels agree. A stationary track
// never moves, so that no passer-by can carry it off: an object that starts to move leaves its
// track, and gets a new one.
class Tracker {
 public:
  struct Result {
    TrackChanges changes;
    // The cells where something became scenery, left or returned. The background is out of date
    // there.
    CellMask settled;
  };

  // Takes the teacher's findings for a view, including the unwanted ones, which can occlude others.
  // The trajectories, which lead up to that view, help to match findings to tracks.
  Result Update(const std::shared_ptr<const View>& view, std::span<const Finding> findings,
                std::span<const Trajectory> trajectories = {});

  // Whether a stationary object's appearance has changed, so that the teacher should be asked. Call
  // it on every frame: it allocates nothing, and checks each object at most once a second.
  bool SceneryChanged(const View& view);

  // The stationary objects that are believed to be still in place.
  [[nodiscard]] std::vector<StationaryObject> StationaryObjects() const;
  // Updates when each stationary object was last present, from a tracker that has seen the frames
  // between the responses.
  void SetStationaryObjects(std::span<const StationaryObject> stationary_objects);

  // Whether this track is that of a confirmed subject, who may still be in view.
  [[nodiscard]] bool IsSubject(int track) const;
  // Whether any stopped subject would become scenery if it were seen in its place at this time.
  [[nodiscard]] bool AnyBecomesScenery(Time time) const;
  // Where the confirmed subjects were when last seen.
  [[nodiscard]] const CellMask& subject_cells() const { return subject_cells_; }

 private:
  struct Track {
    Sighting last;
    Box place;  // The box where it last stopped.
    // For an active track, this is the view in which it last stopped. For a stationary track, it is
    // the latest view in which the object was seen unoccluded.
    std::shared_ptr<const View> appearance;
    Time stationary_since{};
    Time last_present{};
    std::optional<Time> first_missed;
    int times_found = 0;
    Time next_check{};
    Time check_interval{};
    // These three describe the response being handled: the path tracked since the last sighting,
    // the index of the candidate that best matches this track, and whether a finding has been
    // assigned to it.
    Trajectory tracked_path;
    std::optional<size_t> best_candidate;
    bool seen = false;
    // It had stopped and is now missed, but its place has not been seen empty.
    bool obscured = false;
    bool entered = false;   // It has been seen away from the picture's left and right edges.
    bool departed = false;  // It is kept for a while, in case it was only hidden.
    bool expired = false;

    [[nodiscard]] bool Established() const;
    [[nodiscard]] bool IsSubject() const { return last.IsSubject() && !obscured; }
    [[nodiscard]] std::optional<float> DistanceTo(const Finding& finding, const View& view) const;
    [[nodiscard]] float AppearanceCorrelation(const View& view,
                                              std::span<const Box> hidden = {}) const;
    [[nodiscard]] bool Vacated(const View& view, std::span<const Box> movers) const;
  };
  // The state of one response, as its findings are processed from the front of the scene to the
  // back.
  struct Pass {
    std::shared_ptr<const View> view;
    size_t candidate_index = 0;  // The index of the candidate being processed.
    std::vector<Finding> movers;
    std::vector<Box> mover_boxes;
    Result result;
  };

  [[nodiscard]] float BackgroundCorrelation(const Finding& finding, float whole_box,
                                            const Pass& pass) const;
  Track* NearestActive(const Finding& finding, bool is_foreground, const Pass& pass);
  Track* StationaryTrackFor(const Finding& finding, float correlation, const Pass& pass);
  Sighting AssignToTrack(const Finding& finding, float correlation, Pass& pass);
  static void UpdateActive(Track& track, const Finding& finding, Pass& pass);
  static void MarkPresent(Track& track, Pass& pass);
  static void MissActive(Track& track, const View& view);
  static void MissStationary(Track& track, Pass& pass);
  static void Depart(Track& track, bool is_new, Time missed, Pass& pass);
  void PruneTracks();

  std::vector<Track> tracks_;
  // Two past views. `earlier_` is at least half a minute old, or else is the first view.
  std::shared_ptr<const View> earlier_;
  std::shared_ptr<const View> recent_;
  int next_track_ = 0;
  CellMask subject_cells_;
};

}  // namespace eyelid::vision
