#include "video/bitstream/nal_parser.h"

#include <string_view>

namespace eyelid::video {
namespace {

constexpr std::string_view kStartCode("\0\0\1", 3);
constexpr std::string_view kEscape("\0\0\3", 3);

size_t Find(Bytes bytes, std::string_view wanted) {
  return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()).find(wanted);
}

Bytes TakeBytes(Bytes& bytes, size_t count) {
  Expect(count <= bytes.size(), "a unit is cut short");
  const Bytes taken = bytes.first(count);
  bytes = bytes.subspan(count);
  return taken;
}

Bytes TakeUnit(Bytes& bytes, size_t length_bytes) {
  size_t length = 0;
  for (const uint8_t byte : TakeBytes(bytes, length_bytes)) length = length << 8 | byte;
  Expect(length > 0, "a unit is empty");
  return TakeBytes(bytes, length);
}

std::vector<Bytes> SplitAtStartCodes(Bytes bytes) {
  std::vector<Bytes> units;
  for (size_t start = Find(bytes, kStartCode); start != std::string_view::npos;) {
    bytes = bytes.subspan(start + kStartCode.size());
    start = Find(bytes, kStartCode);
    if (start > 0 && !bytes.empty()) units.push_back(bytes.first(std::min(start, bytes.size())));
  }
  return units;
}

// MP4's decoder configuration record begins with its version, 1, while a start code begins with 0.
bool IsConfigurationRecord(Bytes extradata) { return !extradata.empty() && extradata[0] == 1; }

// In both standards, the bit after a slice's unit header is set in a frame's first slice.
int FramesBegun(Bytes unit, size_t header_bytes) {
  Expect(unit.size() > header_bytes, "a slice is empty");
  return unit[header_bytes] >> 7;
}

void AddH264Unit(Bytes unit, FrameDependencies& frame) {
  const NalUnitType kind = KindOf(unit);
  if (kind == NalUnitType::kSps || kind == NalUnitType::kPps) frame.sets_parameters = true;
  if (kind != NalUnitType::kSlice && kind != NalUnitType::kIdrSlice) return;
  frame.frames += FramesBegun(unit, 1);
  frame.is_idr = kind == NalUnitType::kIdrSlice;
  frame.is_reference = frame.is_reference || IsReference(unit);
}

// The unit types are in table 7-1 of ITU-T H.265.
void AddH265Unit(Bytes unit, FrameDependencies& frame) {
  const int kind = unit[0] >> 1 & 0x3f;
  if (kind >= 32 && kind <= 34) frame.sets_parameters = true;
  if (kind >= 32) return;
  frame.frames += FramesBegun(unit, 2);
  frame.is_idr = kind == 19 || kind == 20;
  frame.is_reference = frame.is_reference || kind >= 16 || kind % 2 == 1;
  // A higher layer may refer to a frame that is not a reference within its own layer.
  frame.temporal_layer = unit[1] & 7;
}

}  // namespace

NalParser::NalParser(Standard standard, Bytes extradata) : standard_(standard) {
  const size_t length_field = standard == Standard::kH264 ? 4 : 21;
  if (IsConfigurationRecord(extradata) && extradata.size() > length_field)
    length_bytes_ = (extradata[length_field] & 3) + 1;
}

std::vector<Bytes> NalParser::Units(Bytes packet) const {
  if (length_bytes_ == 0) return SplitAtStartCodes(packet);
  std::vector<Bytes> units;
  while (!packet.empty()) units.push_back(TakeUnit(packet, length_bytes_));
  return units;
}

FrameDependencies NalParser::DependenciesOf(Bytes packet) const {
  FrameDependencies frame;
  try {
    for (const Bytes unit : Units(packet))
      (standard_ == Standard::kH264 ? AddH264Unit : AddH265Unit)(unit, frame);
  } catch (const BitstreamError&) {
    return {};
  }
  return frame;
}

std::vector<Bytes> ExtradataUnits(Bytes extradata) {
  if (!IsConfigurationRecord(extradata)) return SplitAtStartCodes(extradata);
  std::vector<Bytes> units;
  TakeBytes(extradata, 5);
  // The record lists the sequence parameter sets, and then the picture parameter sets.
  for (const int count_mask : {0x1f, 0xff}) {
    for (int left = TakeBytes(extradata, 1)[0] & count_mask; left > 0; --left)
      units.push_back(TakeUnit(extradata, 2));
  }
  return units;
}

Bytes Unescape(Bytes unit, std::vector<uint8_t>& buffer) {
  buffer.clear();
  for (size_t at = Find(unit, kEscape); at != std::string_view::npos; at = Find(unit, kEscape)) {
    const Bytes part = TakeBytes(unit, at + kEscape.size());
    buffer.insert(buffer.end(), part.begin(), part.end() - 1);
  }
  buffer.insert(buffer.end(), unit.begin(), unit.end());
  return buffer;
}

}  // namespace eyelid::video
