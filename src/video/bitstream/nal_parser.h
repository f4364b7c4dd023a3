#pragma once

#include <vector>

#include "video/bitstream/bit_reader.h"

namespace eyelid::video {

enum class Standard : uint8_t { kH264, kH265 };

// What a packet's frame is to the others.
struct FrameDependencies {
  int frames = 0;             // That begin in it. Each field of an interlaced one may count.
  bool is_idr = false;        // No frame from here on refers to an earlier one.
  bool is_reference = false;  // By frames of its own layer.
  int temporal_layer = 0;     // In time. Frames never refer to those of a higher one.
  bool sets_parameters = false;
};

// How an H.264 or H.265 stream is cut into NAL units.
class NalParser {
 public:
  // `setup` is what the container has for the decoder, in the form that MP4 or MPEG-TS gives it.
  NalParser(Standard standard, Bytes setup);

  // None is empty. Throws Unreadable.
  [[nodiscard]] std::vector<Bytes> Units(Bytes packet) const;
  // A damaged packet has no frames.
  [[nodiscard]] FrameDependencies DependenciesOf(Bytes packet) const;

 private:
  Standard standard_;
  size_t length_bytes_ = 0;  // Before each unit. With none, start codes divide them.
};

// The units in H.264's `setup`. Throws Unreadable.
std::vector<Bytes> ExtradataUnits(Bytes setup);

// Without the bytes that keep it from looking like a start code. The result is in `room`.
Bytes Unescape(Bytes unit, std::vector<uint8_t>& room);

// The kinds of H.264's units.
enum class NalUnitType : uint8_t { kSlice = 1, kIdrSlice = 5, kSps = 7, kPps = 8 };
inline NalUnitType KindOf(Bytes unit) { return static_cast<NalUnitType>(unit[0] & 0x1f); }
inline bool IsReference(Bytes unit) { return (unit[0] & 0x60) != 0; }

}  // namespace eyelid::video
