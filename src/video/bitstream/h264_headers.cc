#include "video/bitstream/h264_headers.h"

#include <algorithm>

namespace eyelid::video {
namespace {

constexpr int kMainProfile = 77;
constexpr int kHighProfile = 100;
constexpr int kMaxMacroblocksAlong = 1024;
constexpr int kMaxReferences = 32;
constexpr int kMiddleQuantiser = 26;
constexpr int kMaxChromaOffset = 12;

void SkipNumbers(BitReader& bits, int count) {
  while (count-- > 0) bits.Unsigned();
}

void SkipReordering(BitReader& bits) {
  constexpr int kEnd = 3;
  if (!bits.Flag()) return;
  while (bits.Unsigned(kEnd) != kEnd) bits.Unsigned();
}

// Prediction weights scale a whole reference frame, and so add no residual.
void SkipWeights(BitReader& bits, int references) {
  SkipNumbers(bits, 2);
  for (int reference = 0; reference < references; ++reference) {
    if (bits.Flag()) SkipNumbers(bits, 2);
    if (bits.Flag()) SkipNumbers(bits, 4);
  }
}

void SkipMarking(BitReader& bits) {
  constexpr std::array<int, 7> kOperands = {0, 1, 1, 2, 1, 0, 1};
  if (!bits.Flag()) return;
  while (const int operation = bits.Unsigned(kOperands.size() - 1))
    SkipNumbers(bits, kOperands[operation]);
}

template <typename Set>
const Set& FindParameterSet(const std::map<int, Set>& sets, int id) {
  const auto found = sets.find(id);
  Expect(found != sets.end(), "a parameter set is missing");
  return found->second;
}

}  // namespace

void HeaderParser::ReadParameterSet(Bytes unit) {
  if (KindOf(unit) == NalUnitType::kSps) ReadSps(BitReader(Unescape(unit.subspan(1), unescaped_)));
  if (KindOf(unit) == NalUnitType::kPps) ReadPps(BitReader(Unescape(unit.subspan(1), unescaped_)));
}

void HeaderParser::ReadSps(BitReader bits) {
  const int64_t profile = bits.Bits(8);
  Expect(profile == kMainProfile || profile == kHighProfile, "its profile is not Main or High");
  bits.Bits(16);  // Skips the constraint flags and the level.
  Sps& sps = sps_by_id_[bits.Unsigned()] = {};
  if (profile == kHighProfile) {
    Expect(bits.Unsigned() == 1 && bits.Unsigned() == 0 && bits.Unsigned() == 0 && !bits.Flag(),
           "its pixels are not 8-bit 4:2:0");
    Expect(!bits.Flag(), "it has scaling matrices");
  }
  sps.frame_number_bits = bits.Unsigned(12) + 4;
  const int order_kind = bits.Unsigned(2);
  if (order_kind == 0) sps.order_bits = bits.Unsigned(12) + 4;
  if (order_kind == 1) {
    sps.order_deltas = !bits.Flag();
    SkipNumbers(bits, 2);
    SkipNumbers(bits, bits.Unsigned());
  }
  bits.Unsigned();  // Skips max_num_ref_frames.
  bits.Flag();      // Skips gaps_in_frame_num_value_allowed_flag.
  sps.columns = bits.Unsigned(kMaxMacroblocksAlong - 1) + 1;
  sps.rows = bits.Unsigned(kMaxMacroblocksAlong - 1) + 1;
  Expect(bits.Flag(), "it is interlaced");
  sps.direct_8x8_inference = bits.Flag();
}

void HeaderParser::ReadPps(BitReader bits) {
  Pps& pps = pps_by_id_[bits.Unsigned()] = {};
  pps.sps_id = bits.Unsigned();
  Expect(bits.Flag(), "it is coded with CAVLC");
  pps.bottom_field_order = bits.Flag();
  Expect(bits.Unsigned() == 0, "it has slice groups");
  for (int& count : pps.references) count = bits.Unsigned(kMaxReferences - 1) + 1;
  pps.weighted = {bits.Flag(), bits.Bits(2) == 1};
  pps.quantiser = kMiddleQuantiser + bits.Signed(kMiddleQuantiser);
  bits.Signed();  // Skips pic_init_qs_minus26, the quantiser of switching slices.
  pps.chroma_quantiser_offset = bits.Signed(kMaxChromaOffset);
  pps.filter_control = bits.Flag();
  bits.Flag();  // Skips constrained_intra_pred_flag.
  Expect(!bits.Flag(), "it has redundant pictures");
  if (!bits.HasMore()) return;
  pps.transform_8x8 = bits.Flag();
  Expect(!bits.Flag(), "it has scaling matrices");
  pps.chroma_quantiser_offset =
      std::max(pps.chroma_quantiser_offset, bits.Signed(kMaxChromaOffset));
}

Slice HeaderParser::ReadSlice(Bytes unit) {
  BitReader bits(Unescape(unit.subspan(1), unescaped_));
  const int first_macroblock = bits.Unsigned();
  const int kind = bits.Unsigned(9) % 5;
  Expect(kind <= 1, "a slice is not predicted");
  const Pps& pps = FindParameterSet(pps_by_id_, bits.Unsigned());
  const Sps& sps = FindParameterSet(sps_by_id_, pps.sps_id);
  Slice slice{.columns = sps.columns,
              .rows = sps.rows,
              .first_macroblock = first_macroblock,
              .is_b_slice = kind == 1,
              .references = {pps.references[0], kind == 1 ? pps.references[1] : 0},
              .chroma_quantiser_offset = pps.chroma_quantiser_offset,
              .transform_8x8 = pps.transform_8x8,
              .direct_8x8_inference = sps.direct_8x8_inference};
  bits.Bits(sps.frame_number_bits + sps.order_bits);
  if (sps.order_deltas) bits.Signed();
  if (pps.bottom_field_order && (sps.order_bits > 0 || sps.order_deltas)) bits.Signed();
  if (slice.is_b_slice) bits.Flag();  // Skips direct_spatial_mv_pred_flag.
  const std::span lists(slice.references.data(), slice.is_b_slice ? 2 : 1);
  if (bits.Flag()) {
    for (int& count : lists) count = bits.Unsigned(kMaxReferences - 1) + 1;
  }
  for (size_t list = 0; list < lists.size(); ++list) SkipReordering(bits);
  if (pps.weighted[kind]) SkipWeights(bits, slice.references[0] + slice.references[1]);
  if (IsReference(unit)) SkipMarking(bits);
  slice.cabac_init_idc = bits.Unsigned(2);
  slice.quantiser = pps.quantiser + bits.Signed(kQuantisers);
  Expect(slice.quantiser >= 0 && slice.quantiser < kQuantisers, "a quantiser is out of range");
  if (pps.filter_control && bits.Unsigned(2) != 1) SkipNumbers(bits, 2);
  slice.data = bits.Rest();
  return slice;
}

}  // namespace eyelid::video
