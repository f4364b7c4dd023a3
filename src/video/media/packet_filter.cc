#include "video/media/packet_filter.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace eyelid::video {
namespace {

// Each group that is read ahead is skimmed on its own thread.
constexpr size_t kGroupsAhead = 4;
// A larger group is split into parts. This is four seconds of a 4K camera's best stream.
constexpr size_t kMaxGroupBytes = 16 << 20;
// The gate has to catch whatever moves too slowly to leave residual energy, so only this much of a
// longer group is skimmed, at its end. In twice as long, a low-contrast figure could edge in and
// out unnoticed.
constexpr Time kMaxSkimmedLength = 2s;

Bytes BytesOf(const Packet& packet) {
  return {packet.data->data, static_cast<size_t>(packet.data->size)};
}

std::vector<uint8_t> ExtradataOf(const AVCodecParameters& video) {
  return {video.extradata, video.extradata + video.extradata_size};
}

bool IsH264(const PacketReader& packets) {
  return packets.stream().codecpar->codec_id == AV_CODEC_ID_H264;
}

bool IsIntact(const Packet& packet) {
  return packet.data->pts >= 0 &&
         (packet.data->flags & (AV_PKT_FLAG_CORRUPT | AV_PKT_FLAG_DISCARD)) == 0;
}

bool ChangesExtradata(const AVPacket& packet) {
  return av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, nullptr) != nullptr;
}

// Returns the packets' positions in the group, in presentation order.
std::vector<size_t> PresentationOrder(std::span<const Packet> packets) {
  std::vector<size_t> order(packets.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](size_t position) { return packets[position].PresentationTime(); });
  return order;
}

}  // namespace

bool PacketFilter::Supports(const PacketReader& packets) {
  const AVCodecParameters& video = *packets.stream().codecpar;
  // An interlaced field may have a packet to itself, although it is not a whole frame.
  const bool interlaced = video.field_order > AV_FIELD_PROGRESSIVE;
  return (IsH264(packets) || video.codec_id == AV_CODEC_ID_HEVC) && !interlaced &&
         !packets.live() && !packets.info().is_picture && packets.info().has_time_stamps;
}

PacketFilter::PacketFilter(PacketReader& packets, double fps, bool skim)
    : packets_(packets),
      extradata_(ExtradataOf(*packets.stream().codecpar)),
      parser_(IsH264(packets) ? Standard::kH264 : Standard::kH265, extradata_),
      sampler_(fps, Time{}),
      skim_(skim && IsH264(packets)) {
  ReadPacket();
}

void PacketFilter::ReadPacket() {
  next_.reset();
  const Packet* packet = packets_.Next();
  if (packet == nullptr) return;
  next_ = {Owned<AVPacket>(av_packet_clone(packet->data.get())), packet->number};
  next_dependencies_ =
      IsIntact(*packet) ? parser_.DependenciesOf(BytesOf(*packet)) : FrameDependencies();
}

PacketFilter::Group PacketFilter::ReadGroup() {
  Group group;
  size_t bytes = 0;
  do {
    const AVPacket& data = *next_.value().data;
    bytes += data.size;
    if (ChangesExtradata(data)) skim_ = false;
    group.packets.push_back(std::move(next_.value()));
    group.dependencies.push_back(next_dependencies_);
    ReadPacket();
  } while (next_ && !next_->IsKey() && bytes < kMaxGroupBytes);
  group.regular = IsRegular(group);
  for (const Packet& packet : group.packets) latest_ = std::max(latest_, packet.PresentationTime());
  const bool parameters_known = group.dependencies[0].sets_parameters || !parameters_sent_;
  parameters_sent_ = parameters_sent_ ||
                     std::ranges::any_of(group.dependencies, &FrameDependencies::sets_parameters);
  if (skim_ && group.regular && parameters_known) {
    group.skimmed_from = latest_ - kMaxSkimmedLength;
    std::vector<Bytes> packets = {BytesOf(group.packets[0])};
    for (const Packet& packet : std::span(group.packets).subspan(1)) {
      if (packet.PresentationTime() > group.skimmed_from) packets.push_back(BytesOf(packet));
    }
    group.energy = std::async(
        std::launch::async, [this, packets] { return MeasureResidualEnergy(extradata_, packets); });
  }
  return group;
}

// A group is regular if it decodes independently of other groups, has one whole frame in each
// packet, and has a valid presentation time for each frame.
bool PacketFilter::IsRegular(const Group& group) const {
  const std::span<const Packet> packets = group.packets;
  const std::span<const FrameDependencies> dependencies = group.dependencies;
  const std::vector<size_t> order = PresentationOrder(packets);
  const auto shown = [&](size_t position) { return packets[position].PresentationTime(); };
  // Some recorders stamp reordered frames in decoding order.
  const bool misstamped = packets_.stream().codecpar->video_delay > 0 &&
                          std::ranges::is_sorted(order) &&
                          !std::ranges::all_of(dependencies, &FrameDependencies::is_reference);
  return dependencies[0].is_idr && order[0] == 0 && shown(0) > latest_ && !misstamped &&
         (!next_ ||
          (next_dependencies_.is_idr && next_->PresentationTime() > shown(order.back()))) &&
         std::ranges::adjacent_find(order, {}, shown) == order.end() &&
         std::ranges::all_of(dependencies,
                             [](const FrameDependencies& frame) { return frame.frames == 1; }) &&
         std::ranges::none_of(dependencies.subspan(1), &FrameDependencies::sets_parameters);
}

void PacketFilter::Plan(Group group) {
  const bool is_static = group.energy.valid() && static_detector_.IsStatic(group.energy.get());
  const std::vector<size_t> order = PresentationOrder(group.packets);
  std::vector<bool> analysed(order.size());
  size_t last_needed = 0;
  for (bool skimming = false; const size_t position : order) {
    const Time time = group.packets[position].PresentationTime();
    analysed[position] = sampler_.Accept(std::max(time, Time{}));
    if (!analysed[position] || skimming) continue;
    last_needed = std::max(last_needed, position);
    skimming = is_static && time >= group.skimmed_from;
  }
  const int top_layer =
      std::ranges::max(group.dependencies, {}, &FrameDependencies::temporal_layer).temporal_layer;
  const auto needed = [&](size_t position) {
    const FrameDependencies& frame = group.dependencies[position];
    return !group.regular ||
           (position <= last_needed &&
            (analysed[position] || frame.is_reference || frame.temporal_layer < top_layer));
  };
  const auto skimmed =
      is_static ? std::make_shared<SkimmedGroup>(packets_.stream(), group.packets) : nullptr;
  for (const size_t position : order) {
    if (needed(position)) continue;
    has_skipped_ = true;
    skipped_.push_back({.time = group.packets[position].PresentationTime(),
                        .keyframe = group.packets[0].PresentationTime(),
                        .group = analysed[position] ? skimmed : nullptr});
  }
  for (size_t position = 0; position < order.size(); ++position) {
    if (needed(position)) to_decode_.push_back(std::move(group.packets[position]));
  }
}

const Packet* PacketFilter::Next() {
  while (to_decode_.empty()) {
    while (next_ && ahead_.size() <= (skim_ ? kGroupsAhead : 0)) ahead_.push_back(ReadGroup());
    if (ahead_.empty()) return nullptr;
    Plan(std::move(ahead_.front()));
    ahead_.pop_front();
  }
  current_ = std::move(to_decode_.front());
  to_decode_.pop_front();
  return &current_;
}

std::optional<PacketFilter::SkippedFrame> PacketFilter::TakeSkipped(Time before) {
  if (skipped_.empty() || skipped_.front().time >= before) return std::nullopt;
  SkippedFrame earliest = std::move(skipped_.front());
  skipped_.pop_front();
  return earliest;
}

}  // namespace eyelid::video
