#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/events/subject.h"
#include "vision/types/detection.h"

namespace eyelid::pipeline {

// A clip has a margin before and after its event, because the teacher sees a subject only while
// enough of it is in view. A hub's is longer, since one that is behind may skip frames.
inline constexpr Time kScanClipMargin = 2s;
inline constexpr Time kLiveClipMargin = 5s;

// A detection with its label's name in place of an index.
struct LabelledBox {
  std::string label;
  vision::Kind kind = vision::Kind::kOther;
  float score = 0;
  Box box;
  bool is_foreground = false;  // As in vision::Sighting.
};

// An event's media. The paths are relative to the folder of its store, and are empty where there is
// no such file.
struct EventFiles {
  std::string snapshot;
  std::string clip;
  Time clip_start{};

  // The rest is kept by a hub, which fetches footage from the camera and limits what it stores.
  int64_t snapshot_bytes = 0;
  int64_t clip_bytes = 0;
  int picture_width = 0;  // The width of the picture that the snapshot was drawn on.
  Time clip_until{};      // How far footage has been requested, whether or not there was any.
};

// One visit, or one picture with a subject, as it is built, stored and reported.
struct Event {
  int64_t id = 0;  // It stays the same as the event changes, and is never reused.
  std::string camera;
  std::string source;  // The file or stream in which it starts.
  // When the stream was opened. This is zero in a scan, whose times count from the file's start.
  Time origin{};
  Time confirmed{};  // When a hub confirmed it, by the hub's clock.

  TimeSpan span;
  std::vector<std::string> labels;           // Its subjects' labels, the most seen first.
  std::vector<std::string> departed_labels;  // The labels of scenery that left.
  std::vector<std::string> zones;            // All the zones that its subjects stood in.
  std::vector<Subject> subjects;
  float score = 0;                      // The teacher's highest score.
  Time best_time{};                     // The time of the frame that shows it best.
  std::vector<LabelledBox> best_boxes;  // The detections in that frame.
  std::vector<Box> boxes;               // Everywhere that its subjects were seen.

  bool possible = false;    // The teacher was unsure.
  bool stationary = false;  // Its subject never moved.
  bool open = false;        // It is going on now.
  // True until empty responses have ended it. Until then it may continue after a break in the
  // video, even if it is not open.
  bool unfinished = false;
  std::optional<Time> first_empty;  // The first of the empty responses that will end it.
  bool continues_in_next_file = false;
  // In pictures, the index of the camera's fixture that the event shows, if it shows nothing else.
  std::optional<int> fixture;

  EventFiles files;

  // Returns the footage for its clip.
  [[nodiscard]] TimeSpan ClipSpan(Time margin, const TimeSpan& limits) const {
    return {.start = std::max(span.start - margin, limits.start),
            .end = std::min(span.end + margin, limits.end)};
  }
};

// An object that stayed in one place and made no event there.
struct Scenery {
  vision::Detection detection;
  TimeSpan span;
};

}  // namespace eyelid::pipeline
