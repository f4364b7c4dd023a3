#include "run/protocol/envelope.h"

#include <fmt/format.h>
#include <zlib.h>

#include <bit>

#include "run/protocol/codec.h"

namespace eyelid::run {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "EyL";
constexpr char kVersion = 1;
constexpr size_t kChecksumAt = 4;
constexpr size_t kLengthAt = 8;
constexpr size_t kFieldsAt = 12;
// This is several times the size of the longest list of findings. Parsed JSON takes fifty times as
// much memory as its text.
constexpr size_t kMaxFieldsBytes = 1 << 20;

uint32_t NumberAt(std::string_view bytes, size_t place) {
  uint32_t number = 0;
  std::memcpy(&number, bytes.data() + place, sizeof(number));
  return number;
}

uint32_t ComputeChecksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()) + kLengthAt,
                 bytes.size() - kLengthAt);
}

}  // namespace

uint32_t ChecksumOf(std::string_view bytes) { return NumberAt(bytes, kChecksumAt); }

std::string SerialiseEnvelope(const Envelope& envelope) {
  const std::string fields =
      envelope.fields.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string bytes = std::string(kMagic) + kVersion;
  bytes.resize(kFieldsAt);
  bytes.append(fields).append(envelope.attachments);
  const auto length = static_cast<uint32_t>(fields.size());
  std::memcpy(bytes.data() + kLengthAt, &length, sizeof(length));
  const uint32_t sum = ComputeChecksum(bytes);
  std::memcpy(bytes.data() + kChecksumAt, &sum, sizeof(sum));
  return bytes;
}

Envelope ParseEnvelope(std::string_view bytes) {
  if (bytes.size() > transport::kMaxMessageBytes) throw std::runtime_error("it is over 8 MB");
  if (bytes.size() < kFieldsAt || !bytes.starts_with(kMagic))
    throw std::runtime_error("it is not a message of Eyelid's");
  if (const char version = bytes[kMagic.size()]; version != kVersion) {
    throw std::runtime_error(fmt::format(
        "it is in version {:d} of the protocol, and this release speaks {:d}", version, kVersion));
  }
  const size_t length = NumberAt(bytes, kLengthAt);
  if (ChecksumOf(bytes) != ComputeChecksum(bytes) ||
      length > std::min(kMaxFieldsBytes, bytes.size() - kFieldsAt)) {
    throw std::runtime_error("it is damaged");
  }
  Envelope envelope{
      .fields = nlohmann::json::parse(bytes.substr(kFieldsAt, length), nullptr, false),
      .attachments = bytes.substr(kFieldsAt + length)};
  if (!envelope.fields.is_object()) throw std::runtime_error("its fields are not a JSON object");
  return envelope;
}

}  // namespace eyelid::run
