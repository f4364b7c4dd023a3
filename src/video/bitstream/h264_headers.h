#pragma once

#include <array>
#include <map>

#include "video/bitstream/nal_parser.h"

namespace eyelid::video {

inline constexpr int kQuantisers = 52;

// What is needed to read the macroblocks of a predicted slice.
struct Slice {
  int columns = 0;  // Of macroblocks, in the frame.
  int rows = 0;
  int first_macroblock = 0;
  bool is_b_slice = false;          // A B slice.
  std::array<int, 2> references{};  // In each list.
  int quantiser = 0;
  int chroma_quantiser_offset = 0;
  int cabac_init_idc = 0;
  bool transform_8x8 = false;  // 8x8.
  bool direct_8x8_inference = false;
  Bytes data;
};

// Reads the headers of progressive 8-bit 4:2:0 H.264 with CABAC and flat quantisers, by section 7.3
// of the standard. Whatever is otherwise throws Unreadable.
class HeaderParser {
 public:
  // Heeds parameter sets, and passes over other units.
  void ReadParameterSet(Bytes unit);
  // The slice's data is valid until the next call.
  Slice ReadSlice(Bytes unit);

 private:
  struct Sps {
    int frame_number_bits = 0;
    int order_bits = 0;
    bool order_deltas = false;
    int columns = 0;
    int rows = 0;
    bool direct_8x8_inference = false;
  };
  struct Pps {
    int sequence = 0;
    bool bottom_field_order = false;
    std::array<int, 2> references{};
    std::array<bool, 2> weighted{};  // In P slices, and in B slices.
    int quantiser = 0;
    int chroma_quantiser_offset = 0;
    bool filter_control = false;
    bool transform_8x8 = false;
  };

  void ReadSps(BitReader bits);
  void ReadPps(BitReader bits);

  std::map<int, Sps> sequences_;
  std::map<int, Pps> pictures_;
  std::vector<uint8_t> unescaped_;
};

}  // namespace eyelid::video
