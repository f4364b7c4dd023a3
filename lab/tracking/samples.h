#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/plane.h"
#include "run/demo/lamp_video.h"

namespace eyelid::lab {

// A picture of lamps, with its ground truth.
struct LampPicture {
  struct Truth {
    Box box;
    bool modulated = true;
    double hz = 0;  // The lamp's tone, or zero if it sends none.
  };

  Plane picture;
  std::vector<Truth> lamps;
};

// A clip of one target, with its true box in each frame.
struct TrackClip {
  std::string name;
  std::vector<Plane> frames;
  std::vector<Box> boxes;
};

// The three Read functions throw std::runtime_error, naming the file and what to fix.
Plane ReadBrightness(const std::filesystem::path& picture);
// Reads a folder of pictures with a truth.csv of image,x,y,w,h,hz. A steady lamp has 0 Hz.
std::vector<LampPicture> ReadLampPictures(const std::filesystem::path& folder);
// Reads the first `max_frames` of each NAME.mp4 in a folder, with its NAME.csv of frame,x,y,w,h.
std::vector<TrackClip> ReadTrackClips(const std::filesystem::path& folder, size_t max_frames);

// Generates pictures that each show a different room, with one lamp that sends a message.
std::vector<LampPicture> GenerateLampPictures(size_t count);
// Generates a clip of one lamp that moves from one end of the named path to the other.
TrackClip RenderLampPath(const std::string& path, size_t frames, uint64_t seed = 0);

}  // namespace eyelid::lab
