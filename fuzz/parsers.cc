// Feeds the same bytes to each parser. Any may refuse them; none may crash or return nonsense.

#include <cstdlib>
#include <ranges>
#include <stdexcept>

#include "codec/stillness.h"
#include "config/config.h"
#include "core/files.h"
#include "core/scratch_folder.h"
#include "core/url.h"
#include "core/wall_clock.h"
#include "light/inbox.h"
#include "radio/wake_memory.h"
#include "teacher/inference_messages.h"
#include "teacher/layouts.h"
#include "teacher/names.h"
#include "teacher/recording.h"
#include "teacher/safetensors.h"
#include "wake/dispatch.h"
#include "wakelab/radio_log.h"
#include "wire/codec.h"
#include "wire/envelope.h"

namespace eyelid {
namespace {

void Require(bool holds) {
  if (!holds) std::abort();
}

void FuzzTimes(std::string_view text) {
  if (const auto offset = ParseOffset(text)) Require(*offset >= Time{});
  if (const auto clock = FindWallClock(text)) {
    const auto again = FindWallClock(FormatWallClock(*clock));
    Require(again && again->reading == clock->reading);
  }
}

void FuzzRecording(std::string_view text) {
  std::istringstream stream{std::string(text)};
  const Recording recording = ParseRecording(stream);
  for (const RecordedFile& file : recording.files) {
    for (const auto& [number, detections] : file.frames) {
      for (const Detection& detection : detections) {
        Require(number >= 0 && detection.label < std::ssize(recording.labels));
        Require(detection.score >= 0 && detection.score <= 1 && detection.box.Area() <= 1);
      }
    }
  }
}

void FuzzNames(std::string_view text) {
  ParsePythonNames(text);
  ParseNames(text);
}

// What a server answers goes on to be read as a detector's.
void FuzzInference(std::string_view text) {
  const std::vector<Tensor> outputs =
      ReadInferReply({.body = std::string(text), .json_length = std::to_string(text.find('\n'))});
  const Family family =
      Recognise(outputs, {.names = 2, .takes_bytes = true, .width_px = 8, .height_px = 8});
  const std::vector<Label> labels(
      family.classes == 0 || family.classes > text.size() ? 2 : family.classes, {.name = "thing"});
  std::vector<Detection> detections = ReadOutputs(family.layout, outputs, labels, 0.1F);
  for (const Detection& detection : detections)
    Require(detection.label >= 0 && detection.label < std::ssize(labels));
  ClipToPicture(detections, labels);
  for (const Detection& detection : detections) Require(detection.box.Area() <= 1);
}

void FuzzConfig(std::string_view text) {
  ScanOptions options;
  LiveOptions live;
  ParseConfig(text, "config.toml", options, live);
  for (const auto& [name, camera] : options.cameras) {
    Require(camera.zones.size() <= Zoning::kMostZones);
    for (const Zone& zone : camera.zones) Require(zone.polygon.size() >= 3);
  }
}

void FuzzUrl(std::string_view text) {
  const Url url = ParseUrl(text, "it");
  Require(url.Shown().find('@') == std::string::npos && IsUrl(url.Encoded()));
}

// The text is the fields, since no fuzzer would hit on a checksum.
std::string Letter(std::string_view text) {
  static const std::string kAttachments(kCellCount, '\1');
  const auto shallow = [](int depth, auto /*event*/, const auto& /*value*/) { return depth < 8; };
  return Seal({.fields = nlohmann::json::parse(text, shallow, false), .attachments = kAttachments});
}

void FuzzUp(std::string_view text) {
  const UpLetter letter = DecodeUp(Letter(text));
  Require(DecodeUp(Encode(letter)).index() == letter.index());
}

void FuzzDown(std::string_view text) {
  const DownLetter letter = DecodeDown(Letter(text));
  Require(DecodeDown(Encode(letter)).index() == letter.index());
}

void FuzzReadings(std::string_view text) {
  ParseSwitch(text);
  ParseMessage(text, "");
  for (const Dispatch& dispatch :
       {ParseLine(text), ParseMessage("home/a/BTtoMQTT/b", text).value()})
    Require(dispatch.kind != Dispatch::Kind::kReading || dispatch.rssi_dbm.has_value());
}

void FuzzRadioLog(std::string_view text) {
  const Sheet sheet(text, "it", RadioLogReader::kLandmark);
  for (const RadioLogReader::Entry& entry : RadioLogReader().Read(sheet, sheet.Has("x_m")))
    Require(IsPossibleRssi(entry.reading.rssi_dbm));
}

void FuzzWakeMemory(std::string_view text) {
  DecodeWakeMemory(EncodeWakeMemory(DecodeWakeMemory(text)));
}

void FuzzLampCode(std::string_view text) {
  constexpr size_t kLongestText = 128;  // With gaps, enough to overflow an inbox.
  // Each byte is slow to take, and long texts would leave the other parsers no time.
  if (text.size() > kLongestText) return;
  Chips chips;
  Inbox inbox;
  Time time{};
  int sequence = 0;
  for (const uint8_t byte : text) {
    chips.push_back(byte & 1);
    const int steps = byte == 0xFF ? 7 : 1;
    time += FromSeconds(steps * kSecondsPerByte);
    sequence = (sequence + steps) % kSequenceNumbers;
    inbox.Take(time, {sequence, byte});
  }
  for (const LampPacket& packet : FindPackets(chips)) Require(packet.sequence < kSequenceNumbers);
  for (const std::string& message : inbox.messages()) FrameMessage(message);
}

// The parameter sets and a keyframe, and then frames, with a mark between each and the next.
void FuzzVideo(std::string_view text) {
  std::vector<Bytes> packets;
  for (const auto part : std::views::split(text, std::string_view("NEXT")))
    packets.emplace_back(reinterpret_cast<const uint8_t*>(part.data()), part.size());
  if (packets.empty()) return;
  for (const Standard standard : {Standard::kH264, Standard::kH265})
    Require(Framing(standard, packets[0]).DependenciesOf(packets.back()).frames >= 0);
  const std::optional<Strokes> strokes = Skim(packets[0], packets);
  if (strokes) Require(std::ranges::min(strokes->strongest) >= 0);
  Stillness().Holds(strokes);
}

void FuzzEnvelope(std::string_view text) { Unseal(text); }

void FuzzSafetensors(std::string_view text) {
  static const ScratchFolder kFolder;
  const uint64_t length = text.size();
  WriteFile(kFolder / "model", std::string(reinterpret_cast<const char*>(&length), sizeof(length)) +
                                   std::string(text) + std::string(64, '\0'));
  SafetensorsFile file(kFolder / "model");
  size_t count = 1;
  for (const int64_t side : file.Shape("a")) count *= side;
  std::vector<float> values(count);
  file.Read("a", values);
}

}  // namespace
}  // namespace eyelid

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const auto fuzz :
       {eyelid::FuzzTimes, eyelid::FuzzRecording, eyelid::FuzzNames, eyelid::FuzzInference,
        eyelid::FuzzConfig, eyelid::FuzzSafetensors, eyelid::FuzzUrl, eyelid::FuzzUp,
        eyelid::FuzzDown, eyelid::FuzzEnvelope, eyelid::FuzzReadings, eyelid::FuzzRadioLog,
        eyelid::FuzzWakeMemory, eyelid::FuzzLampCode, eyelid::FuzzVideo}) {
    try {
      fuzz({reinterpret_cast<const char*>(data), size});
    } catch (const std::runtime_error&) {
      continue;  // A refusal is a right answer.
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  return 0;
}
