#pragma once

#include <functional>
#include <span>

#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"
#include "run/live_hub/records.h"

namespace eyelid::run {

// An event continues across a break in the video of up to this long.
inline constexpr Time kMaxStreamGap = 15s;

// Builds one camera's events from an endless log of observations. It applies a scan's rules to the
// last minutes of the log, and reports how each observation has changed the events.
class EventBuilder {
 public:
  // Describes where an observation is from. Only `continuous_since` affects how events are formed.
  struct Context {
    Time continuous_since{};  // The time since which no response has been missing.
    std::string source;
    Time origin{};
    std::span<const vision::Label> labels;
    std::span<const vision::Zone> zones;
  };
  // The current state of an event, without its files.
  struct Change {
    LiveEvent event;
    bool withdrawn = false;
    std::optional<Time> best_time;              // Set if the event has a new best frame.
    std::vector<vision::Detection> best_boxes;  // The detections in the new best frame.
  };
  using Changes = std::vector<Change>;

  // Resumes from the camera's stored unfinished event and the stored result of Stationary().
  EventBuilder(std::function<int64_t()> new_id, const std::optional<LiveEvent>& unfinished,
               const std::vector<Box>& stationary);

  Changes Add(pipeline::Observation observation, const Context& context);
  // Closes the open events when responses have stopped. Later responses may still reopen them.
  Changes Pause();
  // Starts the log afresh, for a new tracker or new zones. A visit in progress continues.
  Changes Restart() { return ResetLog(true); }
  // Starts the log afresh, and ends any visit in progress.
  Changes End() { return ResetLog(false); }

  [[nodiscard]] bool InVisit() const;
  // Returns the boxes of the stationary people and animals that have already had their event.
  [[nodiscard]] std::vector<Box> Stationary() const { return StationaryBefore(Time::max()); }

 private:
  struct Entry {
    LiveEvent event;
    std::optional<LiveEvent> earlier;  // The part of the event from before the log's start.
    pipeline::Event found;             // The part of the event that is in the log.
  };
  struct StationarySubject {
    Box box;
    std::optional<Time> last_seen;
  };

  void CarryOver(const LiveEvent& event);
  Changes ResetLog(bool carry);
  void Trim(Time now);
  [[nodiscard]] std::vector<Box> StationaryBefore(Time time) const;
  void SetStationary(const std::vector<Box>& boxes);
  void RemoveStationarySightings(pipeline::Observation& observation);
  void Reconcile(std::vector<pipeline::Event> found, const Context& context, Changes& changes);
  void UpdateEntry(Entry& entry, pipeline::Event found, const Context& context,
                   Changes& changes) const;

  std::function<int64_t()> new_id_;
  std::vector<pipeline::Observation> log_;
  std::vector<Entry> entries_;
  std::vector<StationarySubject> stationary_;
};

}  // namespace eyelid::run
