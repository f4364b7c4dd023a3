#pragma once

#include <array>
#include <map>

#include "video/bitstream/nal_parser.h"

namespace eyelid::video {

inline constexpr int kQuantisers = 52;

// The header fields and data that are needed to read the macroblocks of a P or B slice.
struct Slice {
  int columns = 0;  // The width of the frame, in macroblocks.
  int rows = 0;
  int first_macroblock = 0;
  bool is_b_slice = false;
  std::array<int, 2> references{};  // The number of reference frames in each list.
  int quantiser = 0;
  int chroma_quantiser_offset = 0;
  int cabac_init_idc = 0;
  bool transform_8x8 = false;  // Whether macroblocks may use the 8x8 transform.
  bool direct_8x8_inference = false;
  Bytes data;
};

// Reads the headers of progressive 8-bit 4:2:0 H.264 with CABAC and no scaling matrices, following
// section 7.3 of the standard. Any other stream throws BitstreamError.
class HeaderParser {
 public:
  // Stores the unit if it is an SPS or a PPS, and ignores any other unit.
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
    int sps_id = 0;
    bool bottom_field_order = false;
    std::array<int, 2> references{};
    std::array<bool, 2> weighted{};  // Whether P slices, and B slices, carry prediction weights.
    int quantiser = 0;
    int chroma_quantiser_offset = 0;
    bool filter_control = false;
    bool transform_8x8 = false;
  };

  void ReadSps(BitReader bits);
  void ReadPps(BitReader bits);

  std::map<int, Sps> sps_by_id_;
  std::map<int, Pps> pps_by_id_;
  std::vector<uint8_t> unescaped_;
};

}  // namespace eyelid::video
