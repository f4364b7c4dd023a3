#pragma once

#include <span>
#include <vector>

#include "vision/gate/blobs.h"

namespace eyelid::pipeline {

// Picks out the specks that travel at a steady velocity. In any one frame, a distant or camouflaged
// walker is no more than a glint in the leaves, but a glint goes nowhere.
class SmallBlobTracker {
 public:
  SmallBlobTracker();

  // Takes the specks of the next frame. Returns whether one has just proved to be travelling, or
  // has gone on since then for long enough to need another look. It allocates nothing.
  bool Update(std::span<const vision::Blob> specks);
  // Takes note that the last frame was sent.
  void OnRequest();

 private:
  struct Track {
    vision::Blob speck;
    float step_x_px = 0;  // Between frames.
    float step_y_px = 0;
    int frames = 1;
    float travel_px = 0;
    int frames_at_look = 0;  // Zero until it has had one since it proved to be travelling.

    [[nodiscard]] bool Travels() const;
  };

  std::vector<Track> tracks_;
  std::vector<Track> earlier_;
};

}  // namespace eyelid::pipeline
