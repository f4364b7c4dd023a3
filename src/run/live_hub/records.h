#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/events/subject.h"
#include "run/protocol/wire_messages.h"
#include "vision/types/zones.h"

namespace eyelid::run {

// These are the records that a live hub stores. Labels and zones are stored by name, since the
// teacher and the zones may change.

struct LiveEvent {
  struct Files {
    int64_t snapshot_bytes = 0;  // Zero if there is no snapshot.
    int64_t clip_bytes = 0;
    Time clip_start{};
    Time clip_until{};  // How far footage has been requested, whether or not there was any.
  };

  int64_t id = 0;
  std::string camera;
  std::string source;
  Time origin{};     // When the source was opened.
  Time confirmed{};  // When the event was confirmed, by the hub's clock.
  TimeSpan span;
  std::vector<std::string> labels;
  std::vector<std::string> zones;
  std::vector<std::string> departed_labels;
  std::vector<pipeline::NamedSubject> subjects;
  float score = 0;
  bool stationary = false;
  bool possible = false;
  bool open = false;
  // True until responses with no subject have ended the event. Until then it may continue after a
  // break, even if it is not open.
  bool unfinished = false;
  // The time of the first of the empty responses that will end it.
  std::optional<Time> first_empty;
  Files files;

  // Returns the span of the event's clip, if a clip is due and has not been requested.
  [[nodiscard]] std::optional<TimeSpan> ClipWanted() const;
  // These paths are relative both to the hub's folder and to the dashboard's root.
  [[nodiscard]] std::string SnapshotPath() const {
    return "snapshots/" + std::to_string(id) + ".jpg";
  }
  [[nodiscard]] std::string ClipPath() const { return "clips/" + std::to_string(id) + ".mp4"; }
};

inline std::optional<TimeSpan> LiveEvent::ClipWanted() const {
  constexpr Time kMaxClipLength = std::chrono::minutes(5);
  const TimeSpan wanted{.start = std::max(span.start - kClipMargin, Time{}),
                        .end = std::min(span.end + kClipMargin, span.start + kMaxClipLength)};
  const bool due =
      !possible && (!open || span.Length() >= kMaxClipLength) && wanted.end > files.clip_until;
  return due ? std::optional(wanted) : std::nullopt;
}

// The hub's position in a camera's sequence of requests.
struct Cursor {
  int64_t boot = -1;
  int64_t next = 0;

  bool operator==(const Cursor&) const = default;
};

struct CameraRecord {
  struct Edit {
    std::vector<vision::Zone> zones;
    std::vector<vision::Zone> replaced;  // The config's zones at the time of the edit.
  };

  std::string name;
  bool remote = false;
  Time first_seen{};
  Cursor done;
  // The camera's current watched span begins no earlier than this. After a lost frame, it is empty
  // until the next response.
  std::optional<Time> watched_since;
  std::vector<Box> stationary;        // Stationary people and animals that have had their event.
  std::optional<Edit> edit;           // The zones that were drawn on the dashboard.
  std::vector<std::string> entities;  // The entities that have been published to Home Assistant.
};

}  // namespace eyelid::run
