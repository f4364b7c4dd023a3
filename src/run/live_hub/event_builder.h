#pragma once

#include <functional>
#include <span>

#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"
#include "run/live_hub/records.h"

namespace eyelid::run {

// An event goes on over a break in the video of up to this long.
inline constexpr Time kMaxStreamGap = 15s;

// One camera's events, from a log that never ends. It applies a scan's rules to the last minutes
// of the log, and says how each answer has changed the events.
class EventBuilder {
 public:
  // Where an answer is from. All of it but `stretch` only names things.
  struct Context {
    Time continuous_since{};  // Since when no answer has been missing.
    std::string source;
    Time origin{};
    std::span<const vision::Label> labels;
    std::span<const vision::Zone> zones;
  };
  // An event as it now is, without its files.
  struct Change {
    LiveEvent event;
    bool withdrawn = false;
    std::optional<Time> best_time;              // If it has a new best frame,
    std::vector<vision::Detection> best_boxes;  // and what is in that.
  };
  using Changes = std::vector<Change>;

  // Goes on from the camera's unfinished event and its Resting(), as stored.
  EventBuilder(std::function<int64_t()> new_id, const std::optional<LiveEvent>& unfinished,
               const std::vector<Box>& resting);

  Changes Add(pipeline::Observation observation, const Context& setting);
  // Closes the open events, for want of answers. Later ones may still show that they went on.
  Changes Pause();
  // Starts the log afresh, for a new tracker or new zones. A visit goes on.
  Changes Restart() { return Cut(true); }
  // The same, ending any visit.
  Changes End() { return Cut(false); }

  [[nodiscard]] bool InVisit() const;
  // The people and animals at rest that have had their event.
  [[nodiscard]] std::vector<Box> Stationary() const { return RestingBefore(Time::max()); }

 private:
  struct Entry {
    LiveEvent event;
    std::optional<LiveEvent> earlier;  // The part from before the log's start.
    pipeline::Event found;             // The rest.
  };
  struct Sitter {
    Box place;
    std::optional<Time> last_seen;
  };

  void Carry(const LiveEvent& event);
  Changes Cut(bool carry);
  void Trim(Time now);
  [[nodiscard]] std::vector<Box> RestingBefore(Time time) const;
  void SetResting(const std::vector<Box>& places);
  void LeaveOutResting(pipeline::Observation& observation);
  void Reconcile(std::vector<pipeline::Event> found, const Context& setting, Changes& revisions);
  void Revise(Entry& entry, pipeline::Event found, const Context& setting,
              Changes& revisions) const;

  std::function<int64_t()> new_id_;
  std::vector<pipeline::Observation> log_;
  std::vector<Entry> entries_;
  std::vector<Sitter> resting_;
};

}  // namespace eyelid::run
