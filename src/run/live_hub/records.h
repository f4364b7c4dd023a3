#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/events/subject.h"
#include "run/protocol/wire_messages.h"
#include "vision/types/zones.h"

namespace eyelid::run {

// What a live hub stores. Labels and zones go by name, since the teacher and the zones may change.

struct LiveEvent {
  struct Files {
    int64_t snapshot_bytes = 0;  // Zero if there is none.
    int64_t clip_bytes = 0;
    Time clip_start{};
    Time clip_until{};  // How far footage has been sought, whether or not there was any.
  };

  int64_t id = 0;
  std::string camera;
  std::string source;
  Time origin{};     // When that was opened.
  Time confirmed{};  // By the hub's clock.
  TimeSpan span;
  std::vector<std::string> labels;
  std::vector<std::string> zones;
  std::vector<std::string> departed_labels;
  std::vector<pipeline::NamedSubject> subjects;
  float score = 0;
  bool stationary = false;
  bool possible = false;
  bool open = false;
  // No empty answers have ended it, so it may go on after a break, even if it is not open.
  bool unfinished = false;
  std::optional<Time> first_empty;  // Of those that will.
  Files files;

  // The footage for its clip, if that is due and has not been sought.
  [[nodiscard]] std::optional<TimeSpan> ClipWanted() const;
  // From the hub's folder, and from the dashboard's root.
  [[nodiscard]] std::string SnapshotPath() const {
    return "snapshots/" + std::to_string(id) + ".jpg";
  }
  [[nodiscard]] std::string ClipPath() const { return "clips/" + std::to_string(id) + ".mp4"; }
};

inline std::optional<TimeSpan> LiveEvent::ClipWanted() const {
  constexpr Time kLongestClip = std::chrono::minutes(5);
  const TimeSpan wanted{.start = std::max(span.start - kClipMargin, Time{}),
                        .end = std::min(span.end + kClipMargin, span.start + kLongestClip)};
  const bool due =
      !possible && (!open || span.Length() >= kLongestClip) && wanted.end > files.clip_until;
  return due ? std::optional(wanted) : std::nullopt;
}

// How far a hub has got in a camera's questions.
struct Cursor {
  int64_t boot = -1;
  int64_t next = 0;

  bool operator==(const Cursor&) const = default;
};

struct CameraRecord {
  struct Edit {
    std::vector<vision::Zone> zones;
    std::vector<vision::Zone> replaced;  // The config's, at the time.
  };

  std::string name;
  bool remote = false;
  Time first_seen{};
  Cursor done;
  // Its watched time begins no earlier. Nothing if that awaits the next answer, after a loss.
  std::optional<Time> watched_since;
  std::vector<Box> stationary;        // People and animals at rest that have had their event.
  std::optional<Edit> edit;           // Zones from the dashboard.
  std::vector<std::string> entities;  // That Home Assistant has been told of.
};

}  // namespace eyelid::run
