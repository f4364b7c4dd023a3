#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/image.h"
#include "core/time.h"

struct AVFrame;
struct SwsContext;

namespace eyelid {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

// A picture as the decoder left it. Copies share the pixels.
struct Frame {
  std::shared_ptr<const AVFrame> pixels;
  Time time{};
  int64_t number = 0;     // Counts decoded frames from the start of the file.
  int quarter_turns = 0;  // Clockwise, to stand it upright.
  bool mirrored = false;  // Left to right, after turning.

  // As a viewer shows it: upright, with square pixels.
  [[nodiscard]] Size DisplaySize() const;
};

Frame MakeFrame(const Image& image, Time time = {}, int64_t number = 0);

// Turns frames of any size and pixel format into upright RGB. It allocates only when they change.
class Scaler {
 public:
  // Fills `image` at the size that it already has.
  void Scale(const Frame& frame, Image& image);

 private:
  struct Deleter {
    void operator()(SwsContext* context) const;
  };
  void Prepare(const AVFrame& source, Size size);

  std::unique_ptr<SwsContext, Deleter> context_;
  std::array<int, 7> prepared_for_{};
  std::vector<uint8_t> scaled_;
};

// The frame at its display size, shrunk if need be so that neither side passes `longest_px`.
Image ToImage(const Frame& frame, int longest_px);

}  // namespace eyelid
