#include "video/media/packet_filter.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace eyelid::video {
namespace {

// Each is skimmed on a thread of its own.
constexpr size_t kGroupsAhead = 4;
// A longer group is taken in parts. This is four seconds of a 4K camera's best stream.
constexpr size_t kMaxGroupBytes = 16 << 20;
// The gate has to catch whatever is too slow to make strokes, so only this much of a longer group
// is skimmed, at its end. In twice as long, a faint figure could edge in and out unnoticed.
constexpr Time kLongestUnseen = 2s;

Bytes BytesOf(const Packet& packet) {
  return {packet.data->data, static_cast<size_t>(packet.data->size)};
}

std::vector<uint8_t> SetupOf(const AVCodecParameters& video) {
  return {video.extradata, video.extradata + video.extradata_size};
}

bool IsH264(const PacketReader& packets) {
  return packets.stream().codecpar->codec_id == AV_CODEC_ID_H264;
}

bool IsSound(const Packet& packet) {
  return packet.data->pts >= 0 &&
         (packet.data->flags & (AV_PKT_FLAG_CORRUPT | AV_PKT_FLAG_DISCARD)) == 0;
}

bool ChangesSetup(const AVPacket& packet) {
  return av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, nullptr) != nullptr;
}

// Places in the group, in the order shown.
std::vector<size_t> OrderShown(std::span<const Packet> packets) {
  std::vector<size_t> order(packets.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t place) { return packets[place].PresentationTime(); });
  return order;
}

}  // namespace

bool PacketFilter::Supports(const PacketReader& packets) {
  const AVCodecParameters& video = *packets.stream().codecpar;
  // A field may have a packet to itself, and is no frame.
  const bool interlaced = video.field_order > AV_FIELD_PROGRESSIVE;
  return (IsH264(packets) || video.codec_id == AV_CODEC_ID_HEVC) && !interlaced &&
         !packets.live() && !packets.info().is_picture && packets.info().has_time_stamps;
}

PacketFilter::PacketFilter(PacketReader& packets, double fps, bool skim)
    : packets_(packets),
      setup_(SetupOf(*packets.stream().codecpar)),
      framing_(IsH264(packets) ? Standard::kH264 : Standard::kH265, setup_),
      ticker_(fps, Time{}),
      skim_(skim && IsH264(packets)) {
  ReadPacket();
}

void PacketFilter::ReadPacket() {
  next_.reset();
  const Packet* packet = packets_.Next();
  if (packet == nullptr) return;
  next_ = {Owned<AVPacket>(av_packet_clone(packet->data.get())), packet->number};
  next_dependencies_ =
      IsSound(*packet) ? framing_.DependenciesOf(BytesOf(*packet)) : FrameDependencies();
}

PacketFilter::Group PacketFilter::ReadGroup() {
  Group group;
  size_t bytes = 0;
  do {
    const AVPacket& data = *next_.value().data;
    bytes += data.size;
    if (ChangesSetup(data)) skim_ = false;
    group.packets.push_back(std::move(next_.value()));
    group.dependencies.push_back(next_dependencies_);
    ReadPacket();
  } while (next_ && !next_->IsKey() && bytes < kMaxGroupBytes);
  group.regular = IsRegular(group);
  for (const Packet& packet : group.packets) latest_ = std::max(latest_, packet.PresentationTime());
  const bool described = group.dependencies[0].sets_parameters || !parameters_sent_;
  parameters_sent_ = parameters_sent_ ||
                     std::ranges::any_of(group.dependencies, &FrameDependencies::sets_parameters);
  if (skim_ && group.regular && described) {
    group.skimmed_from = latest_ - kLongestUnseen;
    std::vector<Bytes> packets = {BytesOf(group.packets[0])};
    for (const Packet& packet : std::span(group.packets).subspan(1)) {
      if (packet.PresentationTime() > group.skimmed_from) packets.push_back(BytesOf(packet));
    }
    group.strokes = std::async(std::launch::async,
                               [this, packets] { return MeasureResidualEnergy(setup_, packets); });
  }
  return group;
}

// It stands alone, has one whole frame in each packet, and says when each is shown.
bool PacketFilter::IsRegular(const Group& group) const {
  const std::span<const Packet> packets = group.packets;
  const std::span<const FrameDependencies> dependencies = group.dependencies;
  const std::vector<size_t> order = OrderShown(packets);
  const auto shown = [&](size_t place) { return packets[place].PresentationTime(); };
  // Some recorders stamp reordered frames in the order that they come.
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
  const bool still = group.strokes.valid() && stillness_.IsStatic(group.strokes.get());
  const std::vector<size_t> order = OrderShown(group.packets);
  std::vector<bool> analysed(order.size());
  size_t last_needed = 0;
  for (bool skimming = false; const size_t place : order) {
    const Time time = group.packets[place].PresentationTime();
    analysed[place] = ticker_.Accept(std::max(time, Time{}));
    if (!analysed[place] || skimming) continue;
    last_needed = std::max(last_needed, place);
    skimming = still && time >= group.skimmed_from;
  }
  const int top_layer =
      std::ranges::max(group.dependencies, {}, &FrameDependencies::temporal_layer).temporal_layer;
  const auto needed = [&](size_t place) {
    const FrameDependencies& frame = group.dependencies[place];
    return !group.regular || (place <= last_needed && (analysed[place] || frame.is_reference ||
                                                       frame.temporal_layer < top_layer));
  };
  const auto skimmed =
      still ? std::make_shared<SkimmedGroup>(packets_.stream(), group.packets) : nullptr;
  for (const size_t place : order) {
    if (needed(place)) continue;
    has_withheld_ = true;
    withheld_.push_back({.time = group.packets[place].PresentationTime(),
                         .keyframe = group.packets[0].PresentationTime(),
                         .group = analysed[place] ? skimmed : nullptr});
  }
  for (size_t place = 0; place < order.size(); ++place) {
    if (needed(place)) wanted_.push_back(std::move(group.packets[place]));
  }
}

const Packet* PacketFilter::Next() {
  while (wanted_.empty()) {
    while (next_ && ahead_.size() <= (skim_ ? kGroupsAhead : 0)) ahead_.push_back(ReadGroup());
    if (ahead_.empty()) return nullptr;
    Plan(std::move(ahead_.front()));
    ahead_.pop_front();
  }
  given_ = std::move(wanted_.front());
  wanted_.pop_front();
  return &given_;
}

std::optional<PacketFilter::SkippedFrame> PacketFilter::TakeSkipped(Time before) {
  if (withheld_.empty() || withheld_.front().time >= before) return std::nullopt;
  SkippedFrame earliest = std::move(withheld_.front());
  withheld_.pop_front();
  return earliest;
}

}  // namespace eyelid::video
