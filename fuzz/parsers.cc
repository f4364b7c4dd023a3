// Feeds the same bytes to each parser. Any may refuse them; none may crash or return nonsense.

#include <cstdlib>
#include <ranges>
#include <stdexcept>

#include "addons/lamps/message_assembler.h"
#include "addons/radio/wake_state.h"
#include "addons/wake/receiver_message.h"
#include "base/files.h"
#include "base/temp_folder.h"
#include "base/url.h"
#include "base/wall_clock.h"
#include "lab/wake/radio_log.h"
#include "run/config/config.h"
#include "run/protocol/codec.h"
#include "run/protocol/envelope.h"
#include "video/bitstream/static_group_detector.h"
#include "vision/detect/class_names.h"
#include "vision/detect/inference_messages.h"
#include "vision/detect/layouts.h"
#include "vision/detect/recording.h"
#include "vision/detect/safetensors.h"

namespace eyelid {
namespace {

void Require(bool condition) {
  if (!condition) std::abort();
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
  const vision::Recording recording = vision::ParseRecording(stream);
  for (const vision::RecordedFile& file : recording.files) {
    for (const auto& [number, detections] : file.frames) {
      for (const vision::Detection& detection : detections) {
        Require(number >= 0 && detection.label < std::ssize(recording.labels));
        Require(detection.score >= 0 && detection.score <= 1 && detection.box.Area() <= 1);
      }
    }
  }
}

void FuzzNames(std::string_view text) {
  vision::ParsePythonNames(text);
  vision::ParseNames(text);
}

// Parses an inference server's response, and then reads its tensors as a detector's outputs.
void FuzzInference(std::string_view text) {
  const std::vector<vision::Tensor> outputs = vision::ReadInferResponse(
      {.body = std::string(text), .json_length = std::to_string(text.find('\n'))});
  const vision::ModelFamily family = vision::RecogniseFamily(
      outputs, {.names = 2, .takes_bytes = true, .width_px = 8, .height_px = 8});
  const std::vector<vision::Label> labels(
      family.classes == 0 || family.classes > text.size() ? 2 : family.classes, {.name = "thing"});
  std::vector<vision::Detection> detections =
      vision::ReadOutputs(family.layout, outputs, labels, 0.1F);
  for (const vision::Detection& detection : detections)
    Require(detection.label >= 0 && detection.label < std::ssize(labels));
  vision::ClipToPicture(detections, labels);
  for (const vision::Detection& detection : detections) Require(detection.box.Area() <= 1);
}

void FuzzConfig(std::string_view text) {
  run::ScanOptions options;
  run::LiveOptions live;
  run::ParseConfig(text, "config.toml", options, live);
  for (const auto& [name, camera] : options.cameras) {
    Require(camera.zones.size() <= vision::ZoneFilter::kMaxZones);
    for (const vision::Zone& zone : camera.zones) Require(zone.polygon.size() >= 3);
  }
}

void FuzzUrl(std::string_view text) {
  const Url url = ParseUrl(text, "it");
  Require(url.Redacted().find('@') == std::string::npos && IsUrl(url.Encoded()));
}

// Uses the text as the fields of a valid envelope, since a fuzzer would never guess the checksum.
std::string WrapInEnvelope(std::string_view text) {
  static const std::string kAttachments(vision::kCellCount, '\1');
  const auto shallow = [](int depth, auto /*event*/, const auto& /*value*/) { return depth < 8; };
  return run::SerialiseEnvelope(
      {.fields = nlohmann::json::parse(text, shallow, false), .attachments = kAttachments});
}

void FuzzUplink(std::string_view text) {
  const run::UplinkMessage message = run::DecodeUplink(WrapInEnvelope(text));
  Require(run::DecodeUplink(run::Encode(message)).index() == message.index());
}

void FuzzDownlink(std::string_view text) {
  const run::DownlinkMessage message = run::DecodeDownlink(WrapInEnvelope(text));
  Require(run::DecodeDownlink(run::Encode(message)).index() == message.index());
}

void FuzzReadings(std::string_view text) {
  addons::ParseSwitch(text);
  addons::ParseMessage(text, "");
  for (const addons::ReceiverMessage& message :
       {addons::ParseLine(text), addons::ParseMessage("home/a/BTtoMQTT/b", text).value()})
    Require(message.kind != addons::ReceiverMessage::Kind::kReading ||
            message.rssi_dbm.has_value());
}

void FuzzRadioLog(std::string_view text) {
  const lab::CsvTable table(text, "it", lab::RadioLogReader::kHeaderColumn);
  for (const lab::RadioLogReader::Entry& entry :
       lab::RadioLogReader().Read(table, table.Has("x_m")))
    Require(addons::IsPossibleRssi(entry.reading.rssi_dbm));
}

void FuzzWakeState(std::string_view text) {
  addons::DecodeWakeState(addons::EncodeWakeState(addons::DecodeWakeState(text)));
}

void FuzzLampCode(std::string_view text) {
  // With gaps in the sequence, this is enough to overflow the assembler.
  constexpr size_t kMaxTextBytes = 128;
  // Each byte is slow to process, and long texts would leave the other parsers no time.
  if (text.size() > kMaxTextBytes) return;
  addons::Chips chips;
  addons::MessageAssembler assembler;
  Time time{};
  int sequence = 0;
  for (const uint8_t byte : text) {
    chips.push_back(byte & 1);
    const int steps = byte == 0xFF ? 7 : 1;
    time += FromSeconds(steps * addons::kSecondsPerByte);
    sequence = (sequence + steps) % addons::kSequenceNumbers;
    assembler.Add(time, {sequence, byte});
  }
  for (const addons::LampPacket& packet : addons::FindPackets(chips))
    Require(packet.sequence < addons::kSequenceNumbers);
  for (const std::string& message : assembler.messages()) addons::FrameMessage(message);
}

// The text holds packets separated by "NEXT": first the parameter sets and a keyframe, then frames.
void FuzzVideo(std::string_view text) {
  std::vector<video::Bytes> packets;
  for (const auto part : std::views::split(text, std::string_view("NEXT")))
    packets.emplace_back(reinterpret_cast<const uint8_t*>(part.data()), part.size());
  if (packets.empty()) return;
  for (const video::Standard standard : {video::Standard::kH264, video::Standard::kH265})
    Require(video::NalParser(standard, packets[0]).DependenciesOf(packets.back()).frames >= 0);
  const std::optional<video::ResidualEnergyMap> energy =
      video::MeasureResidualEnergy(packets[0], packets);
  if (energy) Require(std::ranges::min(energy->peaks) >= 0);
  video::StaticGroupDetector().IsStatic(energy);
}

void FuzzEnvelope(std::string_view text) { run::ParseEnvelope(text); }

void FuzzSafetensors(std::string_view text) {
  static const TempFolder kFolder;
  const uint64_t length = text.size();
  WriteFile(kFolder / "model", std::string(reinterpret_cast<const char*>(&length), sizeof(length)) +
                                   std::string(text) + std::string(64, '\0'));
  const vision::SafetensorsFile file(kFolder / "model");
  size_t bytes = sizeof(float);
  for (const int64_t side : file.Shape("a")) bytes *= side;
  Require(file.Offset("a") + bytes <= file_size(file.path()));
}

}  // namespace
}  // namespace eyelid

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const auto fuzz :
       {eyelid::FuzzTimes, eyelid::FuzzRecording, eyelid::FuzzNames, eyelid::FuzzInference,
        eyelid::FuzzConfig, eyelid::FuzzSafetensors, eyelid::FuzzUrl, eyelid::FuzzUplink,
        eyelid::FuzzDownlink, eyelid::FuzzEnvelope, eyelid::FuzzReadings, eyelid::FuzzRadioLog,
        eyelid::FuzzWakeState, eyelid::FuzzLampCode, eyelid::FuzzVideo}) {
    try {
      fuzz({reinterpret_cast<const char*>(data), size});
    } catch (const std::runtime_error&) {
      continue;  // Rejecting the input is correct behaviour.
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  return 0;
}
