#pragma once

#include <filesystem>
#include <memory>

#include "video/media/frame.h"

namespace eyelid::video {

// Writes H.264 in MP4, which every browser plays. Failures throw std::runtime_error.
class VideoWriter {
 public:
  // Odd sides are rounded up, since the format needs even ones.
  VideoWriter(const std::filesystem::path& path, Size size, double frame_rate);
  // Sizes the video for frames such as `like`, upright and scaled down if need be so that no side
  // exceeds `max_side_px`.
  VideoWriter(const std::filesystem::path& path, const Frame& like, int max_side_px,
              double frame_rate);
  ~VideoWriter();

  // Times must rise.
  void Write(const Image& image, Time time);
  void Write(const Frame& frame, Time time);
  void Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace eyelid::video
