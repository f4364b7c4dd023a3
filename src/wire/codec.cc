#include "wire/codec.h"

#include <algorithm>
#include <array>

#include "core/url.h"
#include "wire/envelope.h"

namespace eyelid {
namespace {

// Whole numbers up to this survive as doubles. As a time it is in the year 2255.
constexpr int64_t kLargest = int64_t{1} << 53;
constexpr float kLargestReal = 1e9F;
constexpr int kLongestSidePx = 16384;
constexpr size_t kMostLayers = 16;
constexpr size_t kMostViews = 32;
constexpr size_t kMostVigils = 256;
constexpr size_t kMostPieces = 4096;

constexpr std::array<std::string_view, std::variant_size_v<UpLetter>> kUpTypes = {
    "question", "status", "farewell", "glimpse", "footage"};
constexpr std::array<std::string_view, std::variant_size_v<DownLetter>> kDownTypes = {
    "answer", "orders", "want_glimpse", "want_footage", "resend"};

void Count(auto& io, const char* key, int64_t& count) {
  io.Number(key, count, int64_t{0}, kLargest);
}
void Real(auto& io, const char* key, float& number) {
  io.Number(key, number, -kLargestReal, kLargestReal);
}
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

// A bit for each cell, row by row, from each byte's lowest.
void CellBits(auto& io, const char* key, Cells& cells) {
  std::vector<uint8_t> bytes(kCellCount / 8);
  for (size_t i = 0; i < kCellCount; ++i) bytes[i / 8] |= (cells[i] ? 1 : 0) << i % 8;
  io.Bytes(key, bytes);
  io.Require(bytes.size() == kCellCount / 8, key);
  for (size_t i = 0; i < kCellCount; ++i) cells[i] = (bytes[i / 8] >> i % 8 & 1) != 0;
}

}  // namespace

// Argument-dependent lookup finds these, which it would not in an unnamed namespace.
// NOLINTBEGIN(misc-use-anonymous-namespace,misc-use-internal-linkage)

void Fields(auto& io, Box& box) {
  io.Number("x", box.x, -1.0F, 2.0F);
  io.Number("y", box.y, -1.0F, 2.0F);
  io.Number("width", box.width, 0.0F, 2.0F);
  io.Number("height", box.height, 0.0F, 2.0F);
}

void Fields(auto& io, Span& span) {
  Instant(io, "start", span.start);
  Instant(io, "end", span.end);
  io.Require(span.start <= span.end, "end");
}

void Fields(auto& io, Vigil& vigil) {
  io.Part("box", vigil.thing.box);
  Instant(io, "until", vigil.until);
}

void Fields(auto& io, Waypoint& waypoint) {
  Instant(io, "time", waypoint.time);
  io.Part("box", waypoint.box);
}

void Fields(auto& io, Trail& trail) {
  io.List("waypoints", trail, kLongestTrail);
  io.Require(!trail.empty() && std::ranges::is_sorted(trail, {}, &Waypoint::time), "waypoints");
}

void Fields(auto& io, Parcel::PackedView& view) {
  io.Bytes("changes", view.changes);
  CellBits(io, "fired", view.fired);
}

void Fields(auto& io, Parcel& parcel) {
  constexpr double kLeastProbability = 1e-6;
  Count(io, "boot", parcel.boot);
  Count(io, "sequence", parcel.sequence);
  io.Number("after", parcel.after, int64_t{-1}, parcel.sequence - 1);
  Instant(io, "time", parcel.time);
  Instant(io, "sent", parcel.sent);
  Instant(io, "origin", parcel.origin);
  Instant(io, "stretch", parcel.stretch);
  io.Require(parcel.stretch <= parcel.time, "stretch");
  io.Text("source", parcel.source, kLongestText);
  Count(io, "frame", parcel.frame_number);
  Choice(io, "reason", parcel.grounds.reason, Reason::kAudit);
  io.Number("probability", parcel.grounds.probability, kLeastProbability, 1.0);
  Choice(io, "doubt", parcel.grounds.doubt, Doubt::kFallsShort);
  Checksum(io, "orders", parcel.orders);
  io.Bytes("jpeg", parcel.jpeg);
  io.List("views", parcel.views, 1 + kQuarters.size());
  io.Require(parcel.views.size() == 1 || parcel.views.size() == 1 + kQuarters.size(), "views");
  io.Part("lingering", parcel.lingering);
  io.List("vigils", parcel.vigils, kMostVigils);
  io.Require(std::ranges::all_of(parcel.vigils,
                                 [&](const Vigil& vigil) { return vigil.until <= parcel.time; }),
             "vigils");
  io.ListIfAny("trails", parcel.trails, kMostTrails);
}

void Fields(auto& io, CameraCounts& counts) {
  Count(io, "analysed", counts.analysed);
  Count(io, "dropped", counts.dropped);
  Count(io, "stream_bytes", counts.stream_bytes);
  Count(io, "sent_bytes", counts.sent_bytes);
  Count(io, "skipped", counts.skipped);
  Count(io, "audits", counts.audits);
  io.Number("usual_checks", counts.usual_checks, 0.0, static_cast<double>(counts.skipped));
}

void Fields(auto& io, ReadingCounts& counts) {
  Count(io, "taken", counts.taken);
  Count(io, "malformed", counts.malformed);
  Count(io, "stale", counts.stale);
  Count(io, "duplicate", counts.duplicate);
  Count(io, "impossible", counts.impossible);
}

void Fields(auto& io, WakeReport::Receiver& receiver) {
  io.Text("name", receiver.name, kLongestText);
  Instant(io, "interval", receiver.interval);
  io.Flag("silent", receiver.silent);
  io.Flag("slow", receiver.slow);
}

void Fields(auto& io, WakeReport::Tag& tag) {
  io.Text("name", tag.name, kLongestText);
  io.Flag("learned", tag.learned);
  Count(io, "visits", tag.visits);
  Count(io, "foretold", tag.foretold);
  io.Text("receiver", tag.receiver, kLongestText);
  io.Number("level", tag.level_dbm, kUnheardDbm, 0.0F);
  io.Bytes("chances", tag.chances);
  io.Require((tag.chances.empty() || tag.chances.size() == WakeReport::Tag::kPoints) &&
                 std::ranges::all_of(tag.chances, [](float one) { return one >= 0 && one <= 1; }),
             "chances");
  io.Number("wake_chance", tag.wake_chance, 0.0F, 1.0F);
}

void Fields(auto& io, WakeReport& wake) {
  io.Flag("ready", wake.ready);
  io.Text("why", wake.why, kLongestText);
  io.Text("trouble", wake.trouble, kLongestText);
  io.Part("nap", wake.nap);
  Instant(io, "awake", wake.awake);
  Instant(io, "asleep", wake.asleep);
  Instant(io, "latency", wake.latency);
  Count(io, "wakes", wake.wakes);
  Count(io, "looks", wake.looks);
  Count(io, "finds", wake.finds);
  io.Part("readings", wake.readings);
  io.List("receivers", wake.receivers, kMostReceivers);
  io.List("tags", wake.tags, kMostTags);
}

void Fields(auto& io, Status& status) {
  io.Text("name", status.name, kLongestName);
  io.Text("source", status.source, kLongestText);
  Count(io, "boot", status.boot);
  Count(io, "next_sequence", status.next_sequence);
  Instant(io, "now", status.now);
  Choice(io, "state", status.state, CameraState::kAsleep);
  io.Text("trouble", status.trouble, kLongestText);
  io.Part("seen", status.seen);
  Choice(io, "mode", status.mode, GateMode::kOff);
  Choice(io, "doubt", status.doubt, Doubt::kFallsShort);
  Checksum(io, "orders", status.orders);
  Count(io, "waiting", status.waiting);
  Count(io, "in_flight", status.in_flight);
  io.Part("counts", status.counts);
  io.Part("wake", status.wake);
}

void Fields(auto& io, Glimpse& glimpse) {
  Instant(io, "time", glimpse.time);
  io.Bytes("jpeg", glimpse.jpeg);
  io.Bytes("heat", glimpse.heat);
  io.Require(glimpse.heat.empty() || glimpse.heat.size() == kCellCount, "heat");
}

void Fields(auto& io, Reel::Piece& piece) {
  Instant(io, "dts", piece.decode_time);
  Instant(io, "pts", piece.show_time);
  io.Flag("key", piece.key);
  io.Bytes("bytes", piece.bytes);
}

void Fields(auto& io, Reel& reel) {
  Choice(io, "codec", reel.format.codec, Reel::Codec::kJpeg);
  io.Number("width", reel.format.width, 0, kLongestSidePx);
  io.Number("height", reel.format.height, 0, kLongestSidePx);
  io.Bytes("header", reel.format.header);
  io.List("pieces", reel.pieces, kMostPieces);
  io.Require(
      !reel.pieces.empty() && std::ranges::is_sorted(reel.pieces, {}, &Reel::Piece::decode_time),
      "pieces");
}

void Fields(auto& io, Footage& footage) {
  Instant(io, "from", footage.from);
  io.Part("reel", footage.reel);
}

void Fields(auto& io, WantFootage& want) {
  io.Part("span", want.span);
  io.Flag("first", want.first);
}

void Fields(auto& io, Finding& finding) {
  io.Number("label", finding.label, 0, INT32_MAX);
  io.Number("score", finding.score, 0.0F, 1.0F);
  io.Part("box", finding.box);
  Choice(io, "kind", finding.kind, Kind::kOther);
  Choice(io, "verdict", finding.verdict, Verdict::kFound);
  Choice(io, "dismissal", finding.dismissal, Dismissal::kOtherKind);
}

void Fields(auto& io, Reply& reply) {
  Count(io, "boot", reply.boot);
  Count(io, "sequence", reply.sequence);
  io.Flag("taught", reply.taught);
  io.List("findings", reply.findings, kMostFindings);
}

// Whether these fit together is for GateWeights::Validate, so that a camera can fail open.
void Fields(auto& io, Convolution& layer) {
  io.Number("inputs", layer.inputs, 0, INT32_MAX);
  io.Number("outputs", layer.outputs, 0, INT32_MAX);
  io.Number("stride", layer.stride, 0, INT32_MAX);
  io.Bytes("weights", layer.weights);
  io.Bytes("bias", layer.bias);
  io.Bytes("scale", layer.scale);
}

void Fields(auto& io, Gate& gate) {
  io.List("layers", gate.weights.layers, kMostLayers);
  io.Bytes("head", gate.weights.head);
  Real(io, "head_scale", gate.weights.head_scale);
  Real(io, "head_bias", gate.weights.head_bias);
  Real(io, "threshold", gate.threshold);
  Real(io, "faint_threshold", gate.faint_threshold);
  io.Flag("fine", gate.fine);
  Choice(io, "doubt", gate.doubt, Doubt::kFallsShort);
}

void Fields(auto& io, Orders::View& view) { io.Bytes("jpeg", view.jpeg); }

void Fields(auto& io, Orders& orders) {
  io.Part("gate", orders.gate);
  io.List("views", orders.views, kMostViews);
  CellBits(io, "footholds", orders.footholds);
  io.Require(orders.footholds.any(), "footholds");
}

// NOLINTEND(misc-use-anonymous-namespace,misc-use-internal-linkage)

namespace {

template <typename Letter>
void AllFields(auto& io, Letter& letter) {
  std::visit(
      [&]<typename Content>(Content& content) {
        if constexpr (!std::is_empty_v<Content>) Fields(io, content);
      },
      letter);
}

template <typename Letter>
std::string EncodeAs(Letter& letter, std::string_view type) {
  nlohmann::json fields = {{"type", type}};
  std::string attachments;
  FieldWriter writer(fields, attachments);
  AllFields(writer, letter);
  return Seal({.fields = std::move(fields), .attachments = attachments});
}

template <typename Letter, size_t... Index>
Letter Blank(size_t index, std::index_sequence<Index...> /*all*/) {
  return std::array{Letter(std::in_place_index<Index>)...}.at(index);
}

template <typename Letter, size_t Types>
Letter DecodeAs(std::string_view bytes, const std::array<std::string_view, Types>& types) {
  const Envelope envelope = Unseal(bytes);
  size_t unread = envelope.attachments.size();
  FieldReader reader(envelope.fields, envelope.attachments, unread);
  std::string type;
  reader.Text("type", type, kLongestName);
  const size_t index = std::ranges::find(types, type) - types.begin();
  FieldReader::Require(index < Types, "type");
  auto letter = Blank<Letter>(index, std::make_index_sequence<Types>());
  AllFields(reader, letter);
  return letter;
}

}  // namespace

std::string Encode(UpLetter letter) { return EncodeAs(letter, kUpTypes.at(letter.index())); }
std::string Encode(DownLetter letter) { return EncodeAs(letter, kDownTypes.at(letter.index())); }
UpLetter DecodeUp(std::string_view bytes) { return DecodeAs<UpLetter>(bytes, kUpTypes); }
DownLetter DecodeDown(std::string_view bytes) { return DecodeAs<DownLetter>(bytes, kDownTypes); }

}  // namespace eyelid
