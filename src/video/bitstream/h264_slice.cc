// The syntax is in section 7.3.5 of the standard, and the choice of contexts in 9.3.3.1.

#include "video/bitstream/h264_slice.h"

#include <cmath>

#include "video/bitstream/h264_residual.h"

namespace eyelid::video {
namespace {

// These are the first context index of each syntax element.
constexpr int kSkipInP = 11;
constexpr int kTypeInP = 14;
constexpr int kIntraTypeInP = 17;
constexpr int kSubtypeInP = 21;
constexpr int kSkipInB = 24;
constexpr int kTypeInB = 27;
constexpr int kIntraTypeInB = 32;
constexpr int kSubtypeInB = 36;
constexpr std::array<int, 2> kMotion = {40, 47};
constexpr int kReference = 54;
constexpr int kQuantiserChange = 60;
constexpr int kChromaMode = 64;
constexpr int kSameLumaMode = 68;
constexpr int kLumaMode = 69;
constexpr int kLumaPattern = 73;
constexpr int kChromaPattern = 77;
constexpr int kTransform8x8Flag = 399;

// These weights bring the residual energy of noise to the same level in chroma and in intra
// macroblocks as in predicted luma. An intra residual codes what was already there, as well as any
// change.
constexpr float kChromaWeight = 0.4F;
constexpr float kIntraWeight = 0.7F;

// Returns the quantiser's step size, which doubles with every six. For chroma, this is an upper
// bound.
float StepOf(int quantiser) {
  static const auto kSteps = [] {
    std::array<float, kQuantisers> steps{};
    for (int i = 0; i < kQuantisers; ++i) steps[i] = std::exp2(static_cast<float>(i - 4) / 6);
    return steps;
  }();
  return kSteps[std::clamp(quantiser, 0, kQuantisers - 1)];
}

// Chooses among four contexts, from a flag of the left neighbour and one of the top neighbour.
int ContextOffset(bool left, bool top) { return (left ? 1 : 0) + (top ? 2 : 0); }

// The state that the blocks along one side of a macroblock pass to their neighbours. Each block
// reads the border above it and the one on its left, and then writes its own state into both.
struct Border {
  // The defaults describe a neighbour that is not available.
  bool present = false;
  bool unskipped = false;
  bool not_direct = false;
  bool transform_8x8 = false;
  bool chroma_mode = false;
  std::array<bool, 2> luma_empty{};
  std::array<bool, 2> chroma_pattern{};
  // Whether the reference index is above zero, for each list.
  std::array<std::array<bool, 2>, 2> nonzero_reference{};
  struct Coded {
    std::array<bool, 4> luma{};
    std::array<std::array<bool, 2>, 2> chroma{};
    std::array<bool, 3> dc{};
  } coded;
  using Motion = std::array<uint16_t, 2>;
  // The size of the motion vector difference, for each list.
  std::array<std::array<Motion, 4>, 2> motion{};
};

constexpr Border kSkipped{.present = true, .luma_empty = {true, true}};
constexpr Border::Coded kAllCoded{
    {true, true, true, true}, {{{true, true}, {true, true}}}, {true, true, true}};

// Part of a macroblock that has one reference in each list. Sizes are in 4x4 blocks.
struct Partition {
  int x = 0;
  int y = 0;
  int width = 4;
  int height = 4;
  int lists = 1;          // A bit for each reference list that the partition uses.
  int sub_width = width;  // Each sub-partition has its own motion vector.
  int sub_height = height;
};

struct Layout {
  enum class Kind : uint8_t { kPredicted, kIntraNxN, kIntra16x16 };
  Kind kind = Kind::kPredicted;
  bool direct = false;
  bool allows_8x8 = true;
  int luma_pattern = 0;    // A bit for each quarter that has coefficients.
  int chroma_pattern = 0;  // 1 if only DC coefficients are coded, and 2 if AC ones may be too.
};

class SliceReader {
 public:
  SliceReader(const Slice& slice, std::span<float> peaks)
      : slice_(slice),
        peaks_(peaks),
        cabac_(slice.data),
        contexts_(InitContexts(slice.cabac_init_idc, slice.quantiser)),
        tops_(slice.columns),
        quantiser_(slice.quantiser) {}

  int Read() {
    const int skip = slice_.is_b_slice ? kSkipInB : kSkipInP;
    int column = slice_.first_macroblock % slice_.columns;
    for (int number = slice_.first_macroblock; number < slice_.columns * slice_.rows; ++number) {
      top_ = &tops_[column];
      if (Bin(skip + Count(&Border::unskipped)) == 1) {
        left_ = *top_ = kSkipped;
        quantiser_changed_ = false;
      } else {
        peaks_[number] = std::max(peaks_[number], ReadMacroblock());
      }
      if (cabac_.DecodeTerminate()) {
        CheckEnd();
        return number + 1;
      }
      if (++column < slice_.columns) continue;
      column = 0;
      left_ = {};
    }
    throw BitstreamError("a slice runs past its frame");
  }

 private:
  [[gnu::always_inline]] int Bin(int context) {
    return cabac_.DecodeDecision(contexts_[context]) ? 1 : 0;
  }
  [[nodiscard]] int Count(bool Border::* flag) const {
    return (left_.*flag ? 1 : 0) + (top_->*flag ? 1 : 0);
  }

  // One wrong bin corrupts all that follow, so a slice that ends where its data ends was read
  // correctly.
  void CheckEnd() const {
    Expect(cabac_.bytes_used() <= slice_.data.size(), "a slice is cut short");
    constexpr size_t kFlushedBytes = 2;  // Encoders differ in what they write last.
    const Bytes rest =
        slice_.data.subspan(std::min(cabac_.bytes_used() + kFlushedBytes, slice_.data.size()));
    Expect(std::ranges::all_of(rest, [](uint8_t byte) { return byte == 0; }), "a slice ends early");
  }

  // Returns the macroblock's residual energy.
  float ReadMacroblock() {
    partitions_.clear();
    Layout layout = slice_.is_b_slice ? ReadTypeInB() : ReadTypeInP();
    const bool intra = layout.kind != Layout::Kind::kPredicted;
    bool transform_8x8 = layout.kind == Layout::Kind::kIntraNxN && ReadTransform8x8Flag();
    const bool chroma_mode = intra && ReadModes(layout, transform_8x8);
    ReadPrediction();
    if (layout.kind != Layout::Kind::kIntra16x16) ReadPatterns(layout);
    if (!intra)
      transform_8x8 = layout.luma_pattern != 0 && layout.allows_8x8 && ReadTransform8x8Flag();
    for (Border* border : {&left_, top_}) {
      if (intra && !border->present) border->coded = kAllCoded;
      border->present = border->unskipped = true;
      border->not_direct = !layout.direct;
      border->transform_8x8 = transform_8x8;
      border->chroma_mode = chroma_mode;
      border->chroma_pattern = {layout.chroma_pattern > 0, layout.chroma_pattern > 1};
    }
    left_.luma_empty = {(layout.luma_pattern & 2) == 0, (layout.luma_pattern & 8) == 0};
    top_->luma_empty = {(layout.luma_pattern & 4) == 0, (layout.luma_pattern & 8) == 0};
    if (layout.kind != Layout::Kind::kIntra16x16 &&
        layout.luma_pattern + layout.chroma_pattern == 0) {
      left_.coded = top_->coded = {};
      quantiser_changed_ = false;
      return 0;
    }
    ReadQuantiser();
    // The transforms preserve energy, and a macroblock's sides are 16 pixels, or 8 in chroma.
    const float luma = std::sqrt(static_cast<float>(ReadLuma(layout, transform_8x8))) / 16;
    const float chroma = std::sqrt(static_cast<float>(ReadChroma(layout.chroma_pattern))) / 8;
    return std::max((intra ? kIntraWeight : 1) * luma * StepOf(quantiser_),
                    kChromaWeight * chroma * StepOf(quantiser_ + slice_.chroma_quantiser_offset));
  }

  Layout ReadIntraType(int first) {
    if (Bin(first) == 0) return {.kind = Layout::Kind::kIntraNxN};
    Expect(!cabac_.DecodeTerminate(), "a macroblock is raw");
    Layout layout{.kind = Layout::Kind::kIntra16x16, .luma_pattern = 15 * Bin(first + 1)};
    if (Bin(first + 2) == 1) layout.chroma_pattern = 1 + Bin(first + 2);
    Bin(first + 3);
    Bin(first + 3);
    return layout;
  }

  void SplitInTwo(bool side_by_side, int first_lists, int second_lists) {
    const int width = side_by_side ? 2 : 4;
    const int height = side_by_side ? 4 : 2;
    partitions_.push_back({0, 0, width, height, first_lists});
    partitions_.push_back({4 - width, 4 - height, width, height, second_lists});
  }

  Layout ReadTypeInP() {
    if (Bin(kTypeInP) == 1) return ReadIntraType(kIntraTypeInP);
    if (Bin(kTypeInP + 1) == 1) {
      SplitInTwo(Bin(kTypeInP + 3) == 0, 1, 1);
    } else if (Bin(kTypeInP + 2) == 1) {
      return ReadQuarters();
    } else {
      partitions_.emplace_back();
    }
    return {};
  }

  Layout ReadTypeInB() {
    if (Bin(kTypeInB + Count(&Border::not_direct)) == 0)
      return {.direct = true, .allows_8x8 = slice_.direct_8x8_inference};
    if (Bin(kTypeInB + 3) == 0) {
      partitions_.push_back({.lists = 1 + Bin(kTypeInB + 5)});
      return {};
    }
    int code = Bin(kTypeInB + 4);
    for (int i = 0; i < 3; ++i) code = 2 * code + Bin(kTypeInB + 5);
    if (code == 13) return ReadIntraType(kIntraTypeInB);
    if (code == 15) return ReadQuarters();
    if (code == 0) {
      partitions_.push_back({.lists = 3});
      return {};
    }
    // These are the reference lists of each half, for the types from 4 on in table 7-14.
    constexpr std::array<std::array<int, 2>, 9> kHalves = {
        {{1, 1}, {2, 2}, {1, 2}, {2, 1}, {1, 3}, {2, 3}, {3, 1}, {3, 2}, {3, 3}}};
    int type = code == 14 ? 11 : code + 3;
    if (code >= 8 && code != 14) type = 2 * code + Bin(kTypeInB + 5) - 4;
    SplitInTwo(type % 2 == 1, kHalves[type / 2 - 2][0], kHalves[type / 2 - 2][1]);
    return {};
  }

  // Returns a row of table 7-18. The subtypes of P slices are mapped to their equivalent rows.
  int ReadSubtype() {
    if (!slice_.is_b_slice) {
      if (Bin(kSubtypeInP) == 1) return 1;
      if (Bin(kSubtypeInP + 1) == 0) return 4;
      return Bin(kSubtypeInP + 2) == 1 ? 5 : 10;
    }
    if (Bin(kSubtypeInB) == 0) return 0;
    if (Bin(kSubtypeInB + 1) == 0) return 1 + Bin(kSubtypeInB + 3);
    const int later = Bin(kSubtypeInB + 2);
    if (later == 1 && Bin(kSubtypeInB + 3) == 1) return 11 + Bin(kSubtypeInB + 3);
    const int pair = Bin(kSubtypeInB + 3);
    return 3 + 4 * later + 2 * pair + Bin(kSubtypeInB + 3);
  }

  Layout ReadQuarters() {
    // Each row holds the reference lists, and the width and height of the sub-partitions.
    constexpr std::array<std::array<int, 3>, 13> kSubtypes = {{{0, 2, 2},
                                                               {1, 2, 2},
                                                               {2, 2, 2},
                                                               {3, 2, 2},
                                                               {1, 2, 1},
                                                               {1, 1, 2},
                                                               {2, 2, 1},
                                                               {2, 1, 2},
                                                               {3, 2, 1},
                                                               {3, 1, 2},
                                                               {1, 1, 1},
                                                               {2, 1, 1},
                                                               {3, 1, 1}}};
    Layout layout;
    for (int quarter = 0; quarter < 4; ++quarter) {
      const auto [lists, width, height] = kSubtypes[ReadSubtype()];
      partitions_.push_back({quarter % 2 * 2, quarter / 2 * 2, 2, 2, lists, width, height});
      if (lists == 0 ? !slice_.direct_8x8_inference : width * height < 4) layout.allows_8x8 = false;
    }
    return layout;
  }

  bool ReadTransform8x8Flag() {
    return slice_.transform_8x8 && Bin(kTransform8x8Flag + Count(&Border::transform_8x8)) == 1;
  }

  // Reads the intra prediction modes. Returns whether the chroma mode is other than the first (DC).
  bool ReadModes(const Layout& layout, bool transform_8x8) {
    const int blocks = transform_8x8 ? 4 : 16;
    for (int block = 0; layout.kind == Layout::Kind::kIntraNxN && block < blocks; ++block) {
      if (Bin(kSameLumaMode) == 1) continue;
      for (int bit = 0; bit < 3; ++bit) Bin(kLumaMode);
    }
    if (Bin(kChromaMode + Count(&Border::chroma_mode)) == 0) return false;
    if (Bin(kChromaMode + 3) == 1) Bin(kChromaMode + 3);
    return true;
  }

  void ReadPrediction() {
    const int lists = slice_.is_b_slice ? 2 : 1;
    if (partitions_.empty()) partitions_.push_back({.lists = 0});
    for (int list = 0; list < lists; ++list) {
      if (slice_.references[list] == 1) continue;
      for (const Partition& partition : partitions_) ReadReference(partition, list);
    }
    for (int list = 0; list < lists; ++list) {
      for (const Partition& partition : partitions_) ReadMotions(partition, list);
    }
  }

  void ReadReference(const Partition& part, int list) {
    auto& left = left_.nonzero_reference[list];
    auto& top = top_->nonzero_reference[list];
    const bool later = (part.lists >> list & 1) != 0 &&
                       Bin(kReference + ContextOffset(left[part.y / 2], top[part.x / 2])) == 1;
    for (int reference = 1; later && Bin(kReference + (reference == 1 ? 4 : 5)) == 1;)
      Expect(++reference < slice_.references[list], "a reference is out of range");
    left[part.y / 2] = left[(part.y + part.height - 1) / 2] = later;
    top[part.x / 2] = top[(part.x + part.width - 1) / 2] = later;
  }

  [[gnu::always_inline]] uint16_t ReadMotion(int axis, int neighbours) {
    constexpr int kEscapedMotion = 9;
    constexpr int kLargeMotion = 33;  // Larger differences all select the same context.
    if (Bin(kMotion[axis] + (neighbours > 2 ? 1 : 0) + (neighbours >= kLargeMotion ? 1 : 0)) == 0)
      return 0;
    int size = 1;
    while (size < kEscapedMotion && Bin(kMotion[axis] + std::min(size + 2, 6)) == 1) ++size;
    if (size == kEscapedMotion) size += cabac_.DecodeExpGolomb(3);
    cabac_.DecodeBypass();
    return std::min(size, kLargeMotion);
  }

  void ReadMotions(const Partition& part, int list) {
    auto& left = left_.motion[list];
    auto& top = top_->motion[list];
    for (int y = part.y; y < part.y + part.height; y += part.sub_height) {
      for (int x = part.x; x < part.x + part.width; x += part.sub_width) {
        Border::Motion motion{};
        if ((part.lists >> list & 1) != 0)
          motion = {ReadMotion(0, left[y][0] + top[x][0]), ReadMotion(1, left[y][1] + top[x][1])};
        std::fill_n(&left[y], part.sub_height, motion);
        std::fill_n(&top[x], part.sub_width, motion);
      }
    }
  }

  void ReadPatterns(Layout& layout) {
    std::array<bool, 2> left = left_.luma_empty;
    std::array<bool, 2> top = top_->luma_empty;
    for (int quarter = 0; quarter < 4; ++quarter) {
      const int coded = Bin(kLumaPattern + ContextOffset(left[quarter / 2], top[quarter % 2]));
      left[quarter / 2] = top[quarter % 2] = coded == 0;
      layout.luma_pattern |= coded << quarter;
    }
    for (int& level = layout.chroma_pattern; level < 2; ++level) {
      const int neighbours =
          ContextOffset(left_.chroma_pattern[level], top_->chroma_pattern[level]);
      if (Bin(kChromaPattern + 4 * level + neighbours) == 0) break;
    }
  }

  void ReadQuantiser() {
    quantiser_changed_ = Bin(kQuantiserChange + (quantiser_changed_ ? 1 : 0)) == 1;
    if (!quantiser_changed_) return;
    int code = 1;
    while (Bin(kQuantiserChange + (code == 1 ? 2 : 3)) == 1)
      Expect(++code <= kQuantisers, "a quantiser is out of range");
    quantiser_ =
        (quantiser_ + (code % 2 == 1 ? code / 2 + 1 : kQuantisers - code / 2)) % kQuantisers;
  }

  // The block is empty unless `flagged`. ReadBlock(), ReadLuma() and ReadChroma() return the
  // low-frequency energy.
  template <BlockCategory kCategory>
  int64_t ReadBlock(bool flagged, bool& left, bool& top) {
    left = top = flagged && Bin(kCategory.coded + ContextOffset(left, top)) == 1;
    return left ? ReadCoefficients<kCategory>(cabac_, contexts_) : 0;
  }

  int64_t ReadLuma(const Layout& layout, bool transform_8x8) {
    Border::Coded& left = left_.coded;
    Border::Coded& top = top_->coded;
    const bool intra_16x16 = layout.kind == Layout::Kind::kIntra16x16;
    int64_t energy = ReadBlock<kLumaDc>(intra_16x16, left.dc[0], top.dc[0]);
    for (size_t quarter = 0; quarter < 4; ++quarter) {
      bool* const rows = &left.luma[quarter / 2 * 2];
      bool* const columns = &top.luma[quarter % 2 * 2];
      const bool coded = (layout.luma_pattern >> quarter & 1) != 0;
      if (transform_8x8 || !coded) {
        rows[0] = rows[1] = columns[0] = columns[1] = coded;
        if (coded) energy += ReadCoefficients<kLuma8x8>(cabac_, contexts_);
        continue;
      }
      for (int i = 0; i < 4; ++i) {
        energy += intra_16x16 ? ReadBlock<kLumaAc>(true, rows[i / 2], columns[i % 2])
                              : ReadBlock<kLuma4x4>(true, rows[i / 2], columns[i % 2]);
      }
    }
    return energy;
  }

  int64_t ReadChroma(int pattern) {
    Border::Coded& left = left_.coded;
    Border::Coded& top = top_->coded;
    int64_t energy = 0;
    for (int plane = 1; plane <= 2; ++plane)
      energy += ReadBlock<kChromaDc>(pattern > 0, left.dc[plane], top.dc[plane]);
    if (pattern < 2) left.chroma = top.chroma = {};
    for (int i = 0; pattern == 2 && i < 8; ++i)
      ReadBlock<kChromaAc>(true, left.chroma[i / 4][i / 2 % 2], top.chroma[i / 4][i % 2]);
    return energy;
  }

  const Slice& slice_;
  std::span<float> peaks_;
  Cabac cabac_;
  Contexts contexts_;
  std::vector<Border> tops_;
  Border* top_ = nullptr;
  Border left_;
  std::vector<Partition> partitions_;
  int quantiser_;
  bool quantiser_changed_ = false;
};

}  // namespace

int ReadResidualEnergy(const Slice& slice, std::span<float> peaks) {
  return SliceReader(slice, peaks).Read();
}

}  // namespace eyelid::video
