#pragma once

#include <vector>

#include "video/bitstream/bit_reader.h"

namespace eyelid::video {

enum class Standard : uint8_t { kH264, kH265 };

// How the frame in a packet relates to the other frames of the stream.
struct FrameDependencies {
  // The number of frames that begin in the packet. Each interlaced field may count as one.
  int frames = 0;
  bool is_idr = false;        // True if no frame from here on refers to an earlier one.
  bool is_reference = false;  // True if frames of its own layer may refer to it.
  int temporal_layer = 0;     // A frame never refers to a frame of a higher temporal layer.
  bool sets_parameters = false;
};

// Splits the packets of an H.264 or H.265 stream into NAL units.
class NalParser {
 public:
  // `extradata` is the container's decoder configuration, in the form that MP4 or MPEG-TS gives it.
  NalParser(Standard standard, Bytes extradata);

  // No unit in the result is empty. Throws BitstreamError.
  [[nodiscard]] std::vector<Bytes> Units(Bytes packet) const;
  // A damaged packet has no frames.
  [[nodiscard]] FrameDependencies DependenciesOf(Bytes packet) const;

 private:
  Standard standard_;
  // The size of the length field before each unit, or zero if start codes separate the units.
  size_t length_bytes_ = 0;
};

// Returns the units in H.264's extradata. Throws BitstreamError.
std::vector<Bytes> ExtradataUnits(Bytes extradata);

// Removes the emulation prevention bytes, which keep data from looking like a start code. The
// result points into `buffer`.
Bytes Unescape(Bytes unit, std::vector<uint8_t>& buffer);

// The types of H.264's NAL units.
enum class NalUnitType : uint8_t { kSlice = 1, kIdrSlice = 5, kSps = 7, kPps = 8 };
inline NalUnitType KindOf(Bytes unit) { return static_cast<NalUnitType>(unit[0] & 0x1f); }
inline bool IsReference(Bytes unit) { return (unit[0] & 0x60) != 0; }

}  // namespace eyelid::video
