#pragma once

// The measurements behind `eyelid eval track` and its benchmark. Times are of one thread's work.

#include <span>

#include "addons/lamps/lamp_reader.h"
#include "lab/tracking/samples.h"
#include "lab/tracking/trackers.h"

namespace eyelid::lab {

// By how much a discovered box is grown on each side, for a tracker or a decoder.
inline constexpr float kPaddingPx = 10;
// Boxes that overlap this much are of the same thing.
inline constexpr float kHitOverlap = 0.5F;

struct DiscoveryScore {
  int sources = 0;
  int found = 0;
  int false_boxes = 0;
  int steady_taken = 0;       // Of those.
  double worst_error_hz = 0;  // Over the tones that were found.
  double ms = 0;              // For each picture.
};
DiscoveryScore ScoreDiscovery(const addons::LampDetector& discover,
                              std::span<const LampPicture> pictures, double row_rate);

// Discovery and following, with the truth for a detector that is perfect and instant.
struct DetectAndTrackScore {
  double success = 0;  // Shares of the frames. One with a call is a success.
  double calls = 0;
  double ms = 0;  // For each frame.
};
// It calls on every tenth frame and, if `heed_decay`, when the track has decayed.
DetectAndTrackScore ScoreDetectAndTrack(const vision::TrackerFactory& factory,
                                        const TrackClip& clip, bool heed_decay);

// A tracker on a lamp, started once, against discovery on every frame.
struct LampTrackScore {
  struct Sample {
    int frame = 0;
    vision::Margins gaps_px{};
  };

  std::vector<Sample> samples;  // Without the frames in which discovery missed it.
  // Against the true box.
  double overlap = 0;
  double covered = 0;         // The share of frames in which none of the lamp is cut off.
  double scale_followed = 0;  // The share of its change of size.
  double ms = 0;
};
LampTrackScore TrackLamp(const NamedTracker& tracker, const TrackClip& clip);

// A proposer may take one lamp for several, which then give the same bytes. Of those that were
// read at the same time, only the best counts here.
int64_t DistinctBytes(std::vector<addons::Lamp> readings);

struct Reception {
  int64_t frames_read = 0;
  int64_t frames_decoded = 0;
  int64_t bytes = 0;
  int64_t distinct_bytes = 0;
  int messages_right = 0;
  int messages_wrong = 0;
};
// In `real_time`, the frames that come while the reader is busy are lost.
Reception Receive(const run::LampVideo& film, const addons::LampReader::Method& method,
                  bool real_time);

// The time to take the packets from one frame of a lamp, once its box is known.
double DecodingMs(const TrackClip& clip);

}  // namespace eyelid::lab
