#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "pipeline/events/video_events.h"

namespace eyelid::pipeline {

// An event continues across a break in a stream of up to this long.
inline constexpr Time kMaxStreamGap = 15s;

// Keeps one camera's events in step with its growing log. Later observations can extend, join or
// withdraw earlier events, so it finds them afresh each time, and gives each the id that it had.
class EventBuilder {
 public:
  struct Options {
    std::function<int64_t()> new_id;
    // True for a stream, whose log has no end. Only the last minutes of it are then kept.
    bool live = false;
  };
  // The current state of an event, without its camera, source or files.
  struct Change {
    Event event;
    bool withdrawn = false;
    bool new_best_frame = false;
  };
  using Changes = std::vector<Change>;

  explicit EventBuilder(Options options) : options_(std::move(options)) {}

  // Drops the log and its events, and continues from a checkpoint. No new event will begin before
  // `start`, which defaults to the time of the next observation.
  void Restore(Checkpoint checkpoint, std::optional<Time> start = std::nullopt);
  void Add(Observation observation);
  // Finds the events in the log, and returns how they have changed. One that matches an event in
  // `earlier`, which an earlier run or pass found, takes its id.
  Changes Update(const Names& names, std::span<const Event> earlier = {});

  // Closes the open events when responses have stopped. Later responses may still reopen them.
  Changes Pause();
  // Starts the log afresh, as for new zones. A visit in progress continues.
  Changes Restart();
  // Starts the log afresh, and ends any visit in progress.
  Changes End();

  // Whether the log cannot continue at `time`, in video that has been unbroken since
  // `unbroken_since`.
  [[nodiscard]] bool FollowsGap(Time time, Time unbroken_since) const;
  // Whether nothing is in progress or undecided, so that no later response can change the events so
  // far.
  [[nodiscard]] bool QuietAt(Time time) const { return time > busy_until_; }

  // All that stands in the view at the end of the log, whether or not it has had an event.
  [[nodiscard]] const StationaryMap& stationary() const { return stationary_; }
  [[nodiscard]] int next_track() const { return next_track_; }

  // These give the state as of the last Update(). The events are in order of their starts.
  [[nodiscard]] Checkpoint MakeCheckpoint() const;
  [[nodiscard]] bool InVisit() const;
  [[nodiscard]] const std::vector<Event>& events() const { return events_; }
  [[nodiscard]] const std::vector<Scenery>& scenery() const { return scenery_; }

 private:
  void SetState(Event& event) const;
  void AssignIds(std::vector<Event>& found, std::span<const Event> earlier) const;
  void Trim();
  [[nodiscard]] StationaryMap ReportedOnly(StationaryMap stationary) const;

  Options options_;
  Checkpoint start_;  // The state before the log.
  StationaryMap stationary_;
  int next_track_ = 0;
  std::vector<Observation> log_;
  std::optional<TimeSpan> logged_;  // The time that the log covers.
  Time busy_until_ = Time::min();
  std::vector<Event> events_;
  std::vector<Scenery> scenery_;
  std::set<int> reported_tracks_;
};

}  // namespace eyelid::pipeline
