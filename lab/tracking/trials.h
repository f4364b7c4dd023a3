#pragma once

// The measurements behind `eyelid eval track` and its benchmark. Times are of one thread's work.

#include <span>

#include "addons/lamps/lamp_reader.h"
#include "lab/tracking/samples.h"
#include "lab/tracking/trackers.h"

namespace eyelid::lab {

// A discovered box is grown by this much on each side, for a tracker or a decoder.
inline constexpr float kPaddingPx = 10;
// Boxes with at least this IoU show the same object.
inline constexpr float kHitOverlap = 0.5F;

struct DiscoveryScore {
  int sources = 0;
  int found = 0;
  int false_boxes = 0;
  int steady_taken = 0;       // The false boxes that lie on a steady lamp.
  double worst_error_hz = 0;  // The largest error among the tones that were found.
  double ms = 0;              // The mean time for a picture.
};
DiscoveryScore ScoreDiscovery(const addons::LampDetector& discover,
                              std::span<const LampPicture> pictures, double row_rate);

// The score of detection with tracking, where ground truth acts as a perfect, instant detector.
struct DetectAndTrackScore {
  double success = 0;  // The share of frames with a correct box, including those with a call.
  double calls = 0;
  double ms = 0;  // The mean time for a frame.
};
// Calls the detector on every tenth frame and, with `detect_if_degraded`, when the track degrades.
DetectAndTrackScore ScoreDetectAndTrack(const vision::TrackerFactory& factory,
                                        const TrackClip& clip, bool detect_if_degraded);

// The score of a tracker that is started once on a lamp, against discovery on every frame.
struct LampTrackScore {
  struct Sample {
    int frame = 0;
    vision::Margins gaps_px{};
  };

  std::vector<Sample> samples;  // One for each frame in which discovery found the lamp.
  // The scores below are measured against the true box.
  double overlap = 0;
  double covered = 0;         // The share of frames in which none of the lamp is cut off.
  double scale_followed = 0;  // The share of the lamp's change in size that the box matched.
  double ms = 0;
};
LampTrackScore TrackLamp(const NamedTracker& tracker, const TrackClip& clip);

// Counts the bytes received without duplicates. A detector may take one lamp for several, which
// then give the same bytes, so only the best of the readings that overlap in time counts.
int64_t DistinctBytes(std::vector<addons::Lamp> readings);

struct Reception {
  int64_t frames_read = 0;
  int64_t frames_decoded = 0;
  int64_t bytes = 0;
  int64_t distinct_bytes = 0;
  int messages_right = 0;
  int messages_wrong = 0;
};
// Reads the lamps in a video. With `real_time`, frames that arrive while the reader is busy are
// lost.
Reception Receive(const run::LampVideo& lamp_video, const addons::LampReader::Method& method,
                  bool real_time);

// Returns the mean time to decode the packets in one frame of a lamp, once its box is known.
double DecodingMs(const TrackClip& clip);

}  // namespace eyelid::lab
