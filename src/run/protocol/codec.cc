#include "run/protocol/codec.h"

#include <algorithm>
#include <array>

#include "base/url.h"
#include "run/protocol/envelope.h"

namespace eyelid::run {
namespace {

// Whole numbers up to this limit are exact as doubles. As a time, it is in the year 2255.
constexpr int64_t kMaxInteger = int64_t{1} << 53;
constexpr float kMaxReal = 1e9F;
constexpr int kMaxSidePx = 16384;
constexpr size_t kMaxLayers = 16;
constexpr size_t kMaxViews = 32;
constexpr size_t kMaxStationaryObjects = 256;
constexpr size_t kMaxPackets = 4096;

constexpr std::array<std::string_view, std::variant_size_v<UplinkMessage>> kUplinkTypes = {
    "question", "status", "farewell", "glimpse", "footage"};
constexpr std::array<std::string_view, std::variant_size_v<DownlinkMessage>> kDownlinkTypes = {
    "answer", "orders", "want_glimpse", "want_footage", "resend"};

void Count(auto& io, const char* key, int64_t& count) {
  io.Number(key, count, int64_t{0}, kMaxInteger);
}
void Real(auto& io, const char* key, float& number) { io.Number(key, number, -kMaxReal, kMaxReal); }
void Checksum(auto& io, const char* key, uint32_t& sum) { io.Number(key, sum, 0U, UINT32_MAX); }

void Instant(auto& io, const char* key, Time& time) {
  int64_t microseconds = time.count();
  Count(io, key, microseconds);
  time = Time(microseconds);
}

template <typename Enum>
void Choice(auto& io, const char* key, Enum& choice, Enum last) {
  auto number = static_cast<int>(choice);
  io.Number(key, number, 0, static_cast<int>(last));
  choice = static_cast<Enum>(number);
}

// Each cell takes one bit, row by row, starting from the lowest bit of each byte.
void CellBits(auto& io, const char* key, vision::CellMask& cells) {
  std::vector<uint8_t> bytes(vision::kCellCount / 8);
  for (size_t i = 0; i < vision::kCellCount; ++i) bytes[i / 8] |= (cells[i] ? 1 : 0) << i % 8;
  io.Bytes(key, bytes);
  io.Require(bytes.size() == vision::kCellCount / 8, key);
  for (size_t i = 0; i < vision::kCellCount; ++i) cells[i] = (bytes[i / 8] >> i % 8 & 1) != 0;
}

}  // namespace

// Argument-dependent lookup must find these overloads, which it would not in an unnamed namespace.
// NOLINTBEGIN(misc-use-anonymous-namespace,misc-use-internal-linkage)

void Fields(auto& io, Box& box) {
  io.Number("x", box.x, -1.0F, 2.0F);
  io.Number("y", box.y, -1.0F, 2.0F);
  io.Number("width", box.width, 0.0F, 2.0F);
  io.Number("height", box.height, 0.0F, 2.0F);
}

void Fields(auto& io, TimeSpan& span) {
  Instant(io, "start", span.start);
  Instant(io, "end", span.end);
  io.Require(span.start <= span.end, "end");
}

void Fields(auto& io, vision::StationaryObject& object) {
  io.Part("box", object.finding.box);
  Instant(io, "until", object.last_present);
}

void Fields(auto& io, vision::Waypoint& waypoint) {
  Instant(io, "time", waypoint.time);
  io.Part("box", waypoint.box);
}

void Fields(auto& io, vision::Trajectory& trajectory) {
  io.List("waypoints", trajectory, vision::kMaxWaypoints);
  io.Require(!trajectory.empty() && std::ranges::is_sorted(trajectory, {}, &vision::Waypoint::time),
             "waypoints");
}

void Fields(auto& io, PackedRequest::PackedView& view) {
  io.Bytes("changes", view.changes);
  CellBits(io, "fired", view.fired);
}

void Fields(auto& io, PackedRequest& request) {
  constexpr double kMinProbability = 1e-6;
  Count(io, "boot", request.boot);
  Count(io, "sequence", request.sequence);
  io.Number("after", request.after, int64_t{-1}, request.sequence - 1);
  Instant(io, "time", request.time);
  Instant(io, "sent", request.sent);
  Instant(io, "origin", request.origin);
  Instant(io, "stretch", request.continuous_since);
  io.Require(request.continuous_since <= request.time, "stretch");
  io.Text("source", request.source, kMaxTextLength);
  Count(io, "frame", request.frame_number);
  Choice(io, "reason", request.send_decision.reason, pipeline::SendReason::kAudit);
  io.Number("probability", request.send_decision.probability, kMinProbability, 1.0);
  Choice(io, "doubt", request.send_decision.fail_open, pipeline::FailOpenReason::kLowRecall);
  Checksum(io, "orders", request.gate_checksum);
  io.Bytes("jpeg", request.jpeg);
  io.List("views", request.views, 1 + vision::kQuarters.size());
  io.Require(request.views.size() == 1 || request.views.size() == 1 + vision::kQuarters.size(),
             "views");
  io.Part("lingering", request.static_change);
  io.List("vigils", request.stationary_objects, kMaxStationaryObjects);
  io.Require(std::ranges::all_of(request.stationary_objects,
                                 [&](const vision::StationaryObject& object) {
                                   return object.last_present <= request.time;
                                 }),
             "vigils");
  io.ListIfAny("trails", request.trajectories, pipeline::kMaxTrajectories);
}

void Fields(auto& io, CameraCounts& counts) {
  Count(io, "analysed", counts.analysed);
  Count(io, "dropped", counts.dropped);
  Count(io, "stream_bytes", counts.stream_bytes);
  Count(io, "sent_bytes", counts.sent_bytes);
  Count(io, "skipped", counts.skipped);
  Count(io, "audits", counts.audits);
  io.Number("usual_checks", counts.base_rate_checks, 0.0, static_cast<double>(counts.skipped));
}

void Fields(auto& io, addons::ReadingCounts& counts) {
  Count(io, "taken", counts.taken);
  Count(io, "malformed", counts.malformed);
  Count(io, "stale", counts.stale);
  Count(io, "duplicate", counts.duplicate);
  Count(io, "impossible", counts.impossible);
}

void Fields(auto& io, addons::WakeReport::Receiver& receiver) {
  io.Text("name", receiver.name, kMaxTextLength);
  Instant(io, "interval", receiver.interval);
  io.Flag("silent", receiver.silent);
  io.Flag("slow", receiver.slow);
}

void Fields(auto& io, addons::WakeReport::Tag& tag) {
  io.Text("name", tag.name, kMaxTextLength);
  io.Flag("learned", tag.learned);
  Count(io, "visits", tag.visits);
  Count(io, "foretold", tag.predicted);
  io.Text("receiver", tag.receiver, kMaxTextLength);
  io.Number("level", tag.level_dbm, addons::kUnheardDbm, 0.0F);
  io.Bytes("chances", tag.chances);
  io.Require((tag.chances.empty() || tag.chances.size() == addons::WakeReport::Tag::kPoints) &&
                 std::ranges::all_of(tag.chances, [](float one) { return one >= 0 && one <= 1; }),
             "chances");
  io.Number("wake_chance", tag.wake_chance, 0.0F, 1.0F);
}

void Fields(auto& io, addons::WakeReport& wake) {
  io.Flag("ready", wake.ready);
  io.Text("why", wake.reason, kMaxTextLength);
  io.Text("trouble", wake.error, kMaxTextLength);
  io.Part("nap", wake.last_sleep);
  Instant(io, "awake", wake.awake);
  Instant(io, "asleep", wake.asleep);
  Instant(io, "latency", wake.latency);
  Count(io, "wakes", wake.wakes);
  Count(io, "looks", wake.exploratory_wakes);
  Count(io, "finds", wake.exploratory_finds);
  io.Part("readings", wake.readings);
  io.List("receivers", wake.receivers, addons::kMaxReceivers);
  io.List("tags", wake.tags, addons::kMaxTags);
}

void Fields(auto& io, CameraStatus& status) {
  io.Text("name", status.name, kMaxNameLength);
  io.Text("source", status.source, kMaxTextLength);
  Count(io, "boot", status.boot);
  Count(io, "next_sequence", status.next_sequence);
  Instant(io, "now", status.now);
  Choice(io, "state", status.state, CameraState::kAsleep);
  io.Text("trouble", status.error, kMaxTextLength);
  io.Part("seen", status.seen);
  Choice(io, "mode", status.mode, pipeline::GateMode::kOff);
  Choice(io, "doubt", status.fail_open, pipeline::FailOpenReason::kLowRecall);
  Checksum(io, "orders", status.gate_checksum);
  Count(io, "waiting", status.waiting);
  Count(io, "in_flight", status.in_flight);
  io.Part("counts", status.counts);
  io.Part("wake", status.wake);
}

void Fields(auto& io, Preview& preview) {
  Instant(io, "time", preview.time);
  io.Bytes("jpeg", preview.jpeg);
  io.Bytes("heat", preview.heatmap);
  io.Require(preview.heatmap.empty() || preview.heatmap.size() == vision::kCellCount, "heat");
}

void Fields(auto& io, video::Segment::Packet& packet) {
  Instant(io, "dts", packet.decode_time);
  Instant(io, "pts", packet.presentation_time);
  io.Flag("key", packet.key);
  io.Bytes("bytes", packet.bytes);
}

void Fields(auto& io, video::Segment& segment) {
  Choice(io, "codec", segment.format.codec, video::Segment::Codec::kJpeg);
  io.Number("width", segment.format.width, 0, kMaxSidePx);
  io.Number("height", segment.format.height, 0, kMaxSidePx);
  io.Bytes("header", segment.format.extradata);
  io.List("pieces", segment.packets, kMaxPackets);
  io.Require(!segment.packets.empty() &&
                 std::ranges::is_sorted(segment.packets, {}, &video::Segment::Packet::decode_time),
             "pieces");
}

void Fields(auto& io, SegmentResponse& response) {
  Instant(io, "from", response.from);
  io.Part("reel", response.segment);
}

void Fields(auto& io, SegmentRequest& request) {
  io.Part("span", request.span);
  io.Flag("first", request.first);
}

void Fields(auto& io, vision::Finding& finding) {
  io.Number("label", finding.label, 0, INT32_MAX);
  io.Number("score", finding.score, 0.0F, 1.0F);
  io.Part("box", finding.box);
  Choice(io, "kind", finding.kind, vision::Kind::kOther);
  Choice(io, "verdict", finding.verdict, vision::Verdict::kFound);
  Choice(io, "dismissal", finding.reject_reason, vision::RejectReason::kOtherKind);
}

void Fields(auto& io, PackedResponse& response) {
  Count(io, "boot", response.boot);
  Count(io, "sequence", response.sequence);
  io.Flag("taught", response.answered);
  io.List("findings", response.findings, kMaxFindings);
}

// GateWeights::Validate checks later that these fields fit together, so that a camera with a
// damaged gate can fail open.
void Fields(auto& io, vision::Convolution& layer) {
  io.Number("inputs", layer.inputs, 0, INT32_MAX);
  io.Number("outputs", layer.outputs, 0, INT32_MAX);
  io.Number("stride", layer.stride, 0, INT32_MAX);
  io.Bytes("weights", layer.weights);
  io.Bytes("bias", layer.bias);
  io.Bytes("scale", layer.scale);
}

void Fields(auto& io, pipeline::Gate& gate) {
  io.List("layers", gate.weights.layers, kMaxLayers);
  io.Bytes("head", gate.weights.head);
  Real(io, "head_scale", gate.weights.head_scale);
  Real(io, "head_bias", gate.weights.head_bias);
  Real(io, "threshold", gate.threshold);
  Real(io, "faint_threshold", gate.weak_threshold);
  io.Flag("fine", gate.use_quarters);
  Choice(io, "doubt", gate.fail_open, pipeline::FailOpenReason::kLowRecall);
}

void Fields(auto& io, PackedGateUpdate::View& view) { io.Bytes("jpeg", view.jpeg); }

void Fields(auto& io, PackedGateUpdate& update) {
  io.Part("gate", update.gate);
  io.List("views", update.views, kMaxViews);
  CellBits(io, "footholds", update.zone_mask);
  io.Require(update.zone_mask.any(), "footholds");
}

// NOLINTEND(misc-use-anonymous-namespace,misc-use-internal-linkage)

namespace {

template <typename Message>
void AllFields(auto& io, Message& message) {
  std::visit(
      [&]<typename Content>(Content& content) {
        if constexpr (!std::is_empty_v<Content>) Fields(io, content);
      },
      message);
}

template <typename Message>
std::string EncodeAs(Message& message, std::string_view type) {
  nlohmann::json fields = {{"type", type}};
  std::string attachments;
  FieldWriter writer(fields, attachments);
  AllFields(writer, message);
  return SerialiseEnvelope({.fields = std::move(fields), .attachments = attachments});
}

template <typename Message, size_t... Index>
Message Blank(size_t index, std::index_sequence<Index...> /*all*/) {
  return std::array{Message(std::in_place_index<Index>)...}.at(index);
}

template <typename Message, size_t Types>
Message DecodeAs(std::string_view bytes, const std::array<std::string_view, Types>& types) {
  const Envelope envelope = ParseEnvelope(bytes);
  size_t unread = envelope.attachments.size();
  FieldReader reader(envelope.fields, envelope.attachments, unread);
  std::string type;
  reader.Text("type", type, kMaxNameLength);
  const size_t index = std::ranges::find(types, type) - types.begin();
  FieldReader::Require(index < Types, "type");
  auto message = Blank<Message>(index, std::make_index_sequence<Types>());
  AllFields(reader, message);
  return message;
}

}  // namespace

std::string Encode(UplinkMessage message) {
  return EncodeAs(message, kUplinkTypes.at(message.index()));
}
std::string Encode(DownlinkMessage message) {
  return EncodeAs(message, kDownlinkTypes.at(message.index()));
}
UplinkMessage DecodeUplink(std::string_view bytes) {
  return DecodeAs<UplinkMessage>(bytes, kUplinkTypes);
}
DownlinkMessage DecodeDownlink(std::string_view bytes) {
  return DecodeAs<DownlinkMessage>(bytes, kDownlinkTypes);
}

}  // namespace eyelid::run
