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
    Time stamp{};  // In that. The frame's own time may be moved to another time line.
  };

  std::shared_ptr<const AVFrame> pixels;
  Time time{};
  int64_t number = 0;     // Counts decoded frames from the start of the file.
  int quarter_turns = 0;  // Clockwise, to stand it upright.
  bool mirrored = false;  // Left to right, after turning.
  // In place of pixels, where the compressed video shows that nothing has changed.
  std::optional<Skimmed> skimmed;

  // With its pixels, even if it was skimmed. Throws std::runtime_error.
  [[nodiscard]] Frame Decoded() const;
  // As a viewer shows it: upright, with square pixels.
  [[nodiscard]] Size DisplaySize() const;
  // The same, shrunk if need be so that neither side passes `longest_px`.
  [[nodiscard]] Size SizeWithin(int longest_px) const;
  // Where a box on the picture as it is stored lies on the upright one.
  [[nodiscard]] Box Upright(Box stored) const;
};

Frame MakeFrame(const Image& image, Time time = {}, int64_t number = 0);
Frame MakeFrame(const Plane& brightness, Time time = {});

// Turns frames of any size and pixel format into upright RGB. It allocates only when they change.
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
  // Into `scaled_`. Returns the length of its rows.
  int Convert(const AVFrame& source, Size size, int flags);

  std::unique_ptr<SwsContext, Deleter> context_;
  std::array<int, 8> prepared_for_{};
  std::vector<uint8_t> shrunk_;
  std::vector<uint8_t> scaled_;
};

// The frame, at its SizeWithin(longest_px).
Image ToImage(const Frame& frame, int longest_px);

}  // namespace eyelid::video
