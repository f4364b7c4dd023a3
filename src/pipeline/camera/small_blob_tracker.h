#pragma once

#include <span>
#include <vector>

#include "vision/gate/blobs.h"

namespace eyelid::pipeline {

// Picks out the small blobs that travel at a steady velocity. In any one frame, a distant or
// camouflaged walker is no more than a glint in the leaves, but a glint goes nowhere.
class SmallBlobTracker {
 public:
  SmallBlobTracker();

  // Takes the small blobs of the next frame. Returns whether one has just proved to be travelling,
  // or has gone on since then for long enough to need another request. It allocates nothing.
  bool Update(std::span<const vision::Blob> small_blobs);
  // Records that the latest frame was sent.
  void OnRequest();

 private:
  struct Track {
    vision::Blob small_blob;
    float step_x_px = 0;  // The mean displacement per frame.
    float step_y_px = 0;
    int frames = 1;
    float travel_px = 0;
    // The value of `frames` at the last request, or zero if none was made since the blob proved to
    // be travelling.
    int frames_at_request = 0;

    [[nodiscard]] bool Travels() const;
  };

  std::vector<Track> tracks_;
  std::vector<Track> previous_tracks_;
};

}  // namespace eyelid::pipeline
