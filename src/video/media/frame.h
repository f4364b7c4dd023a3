#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/box.h"
#include "base/image.h"
#include "base/plane.h"
#include "base/time.h"

struct AVFrame;
struct SwsContext;

namespace eyelid::video {

class SkimmedGroup;

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

// A picture as the decoder left it. Copies share the pixels.
struct Frame {
  struct Skimmed {
    std::shared_ptr<SkimmedGroup> group;
    // The frame's time within `group`. Frame::time may be shifted to another time line.
    Time stamp{};
  };

  std::shared_ptr<const AVFrame> pixels;
  Time time{};
  int64_t number = 0;     // Counts decoded frames from the start of the file.
  int quarter_turns = 0;  // The clockwise quarter turns that make the picture upright.
  bool mirrored = false;  // Whether to flip the picture left to right after turning it.
  // This is set in place of `pixels` if the compressed video shows that nothing has changed.
  std::optional<Skimmed> skimmed;

  // Returns the frame with its pixels, decoding it if it was skimmed. Throws std::runtime_error.
  [[nodiscard]] Frame Decoded() const;
  // Returns the size at which a player shows the frame: upright, with square pixels.
  [[nodiscard]] Size DisplaySize() const;
  // Returns DisplaySize(), scaled down if need be so that neither side exceeds `max_side_px`.
  [[nodiscard]] Size SizeWithin(int max_side_px) const;
  // Maps a box from the picture as it is stored to the upright picture.
  [[nodiscard]] Box Upright(Box stored) const;
};

Frame MakeFrame(const Image& image, Time time = {}, int64_t number = 0);
Frame MakeFrame(const Plane& brightness, Time time = {});

// Converts frames of any size and pixel format to upright RGB. It allocates only when the size or
// the format changes.
class Scaler {
 public:
  // Fills `image` at the size that it already has.
  void Scale(const Frame& frame, Image& image);
  // Gives `plane` each pixel's brightest channel, so that a red or blue light is as bright as a
  // white one. Its rows are as they are stored, and not upright.
  void ToBrightness(const Frame& frame, Plane& plane);

 private:
  struct Deleter {
    void operator()(SwsContext* context) const;
  };
  void Prepare(const AVFrame& source, Size size, int flags);
  // Converts `source` into `scaled_`, and returns the row stride in bytes.
  int Convert(const AVFrame& source, Size size, int flags);

  std::unique_ptr<SwsContext, Deleter> context_;
  std::array<int, 8> prepared_for_{};
  std::vector<uint8_t> downscaled_;
  std::vector<uint8_t> scaled_;
};

// Converts the frame to an upright image of size SizeWithin(max_side_px).
Image ToImage(const Frame& frame, int max_side_px);

}  // namespace eyelid::video
