#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/plane.h"
#include "run/demo/lamp_video.h"

namespace eyelid::lab {

// A picture of lamps, with the truth about them.
struct LampPicture {
  struct Truth {
    Box box;
    bool modulated = true;
    double hz = 0;  // Zero if it sends no tone.
  };

  Plane picture;
  std::vector<Truth> lamps;
};

// One target, and where it is in each frame.
struct TrackClip {
  std::string name;
  std::vector<Plane> frames;
  std::vector<Box> boxes;
};

// These throw std::runtime_error, naming the file and what to fix.
Plane ReadBrightness(const std::filesystem::path& picture);
// A folder of pictures, with a truth.csv of image,x,y,w,h,hz. A steady lamp has 0 Hz.
std::vector<LampPicture> ReadLampPictures(const std::filesystem::path& folder);
// A folder in which each NAME.mp4 has a NAME.csv of frame,x,y,w,h. Only the first frames are read.
std::vector<TrackClip> ReadTrackClips(const std::filesystem::path& folder, size_t max_frames);

// Each has one lamp that sends a message, in its own room.
std::vector<LampPicture> GenerateLampPictures(size_t count);
// One lamp, from one end of its path to the other.
TrackClip RenderLampPath(const std::string& path, size_t frames, uint64_t seed = 0);

}  // namespace eyelid::lab
