#pragma once

#include <functional>
#include <span>

#include "events/event.h"
#include "events/observation.h"
#include "live/records.h"

namespace eyelid {

// An event goes on over a break in the video of up to this long.
inline constexpr Time kLongestBreak = 15s;

// One camera's events, from a log that never ends. It applies a scan's rules to the last minutes
// of the log, and says how each answer has changed the events.
class Chronicle {
 public:
  // Where an answer is from. All of it but `stretch` only names things.
  struct Setting {
    Time stretch{};  // Since when no answer has been missing.
    std::string source;
    Time origin{};
    std::span<const Label> labels;
    std::span<const Zone> zones;
  };
  // An event as it now is, without its files.
  struct Revision {
    LiveEvent event;
    bool withdrawn = false;
    std::optional<Time> best_time;      // If it has a new best frame,
    std::vector<Detection> best_boxes;  // and what is in that.
  };
  using Revisions = std::vector<Revision>;

  // Goes on from the camera's unfinished event and its Resting(), as stored.
  Chronicle(std::function<int64_t()> new_id, const std::optional<LiveEvent>& unfinished,
            const std::vector<Box>& resting);

  Revisions Add(Observation observation, const Setting& setting);
  // Closes the open events, for want of answers. Later ones may still show that they went on.
  Revisions Pause();
  // Starts the log afresh, for a new tracker or new zones. A visit goes on.
  Revisions Restart() { return Cut(true); }
  // The same, ending any visit.
  Revisions End() { return Cut(false); }

  [[nodiscard]] bool InVisit() const;
  // The people and animals at rest that have had their event.
  [[nodiscard]] std::vector<Box> Resting() const { return RestingBefore(Time::max()); }

 private:
  struct Entry {
    LiveEvent event;
    std::optional<LiveEvent> earlier;  // The part from before the log's start.
    Event found;                       // The rest.
  };
  struct Sitter {
    Box place;
    std::optional<Time> last_seen;
  };

  void Carry(const LiveEvent& event);
  Revisions Cut(bool carry);
  void Trim(Time now);
  [[nodiscard]] std::vector<Box> RestingBefore(Time time) const;
  void SetResting(const std::vector<Box>& places);
  void LeaveOutResting(Observation& observation);
  void Reconcile(std::vector<Event> found, const Setting& setting, Revisions& revisions);
  void Revise(Entry& entry, Event found, const Setting& setting, Revisions& revisions) const;

  std::function<int64_t()> new_id_;
  std::vector<Observation> log_;
  std::vector<Entry> entries_;
  std::vector<Sitter> resting_;
};

}  // namespace eyelid
