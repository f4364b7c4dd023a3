#pragma once

// Heavy: include this from .cc files only.

#include <future>

#include "video/bitstream/static_group_detector.h"
#include "video/media/frame_sampler.h"
#include "video/media/packet_reader.h"
#include "video/media/skimmed_group.h"

namespace eyelid::video {

// Keeps from the decoder the packets that analysis can do without: those that no analysed frame
// refers to and, when skimming, all after the first analysed frame of a static group of pictures.
// An irregular group is passed on whole.
class PacketFilter {
 public:
  // A frame that was kept from the decoder.
  struct SkippedFrame {
    Time time{};
    Time keyframe{};                      // The time of its group's keyframe.
    std::shared_ptr<SkimmedGroup> group;  // Its group, or null if the frame is not to be analysed.
  };

  // Returns whether the filter can work out the dependencies between this stream's frames.
  static bool Supports(const PacketReader& packets);
  // `packets` must outlive the filter, and nothing else may read from it or move it meanwhile.
  PacketFilter(PacketReader& packets, double fps, bool skim);

  // Returns the next packet to decode, or null at the end. It is valid until the next call.
  const Packet* Next();
  // Removes and returns the earliest skipped frame, if its time is earlier than `before`.
  std::optional<SkippedFrame> TakeSkipped(Time before);
  [[nodiscard]] bool has_skipped() const { return has_skipped_; }

 private:
  struct Group {
    std::vector<Packet> packets;
    std::vector<FrameDependencies> dependencies;
    bool regular = false;
    Time skimmed_from{};
    // This comes last so that it is destroyed first, since its thread reads `packets`.
    std::future<std::optional<ResidualEnergyMap>> energy;
  };

  void ReadPacket();
  Group ReadGroup();
  [[nodiscard]] bool IsRegular(const Group& group) const;
  void Plan(Group group);

  PacketReader& packets_;
  std::vector<uint8_t> extradata_;
  NalParser parser_;
  FrameSampler sampler_;
  bool skim_;

  std::optional<Packet> next_;  // The first packet of the next group to read.
  FrameDependencies next_dependencies_;
  Time latest_ = Time::min();  // The latest presentation time in the groups read.
  // True once the stream has carried parameter sets, after which those in the extradata may be out
  // of date.
  bool parameters_sent_ = false;
  StaticGroupDetector static_detector_;
  std::deque<Group> ahead_;
  std::deque<Packet> to_decode_;
  Packet current_;
  std::deque<SkippedFrame> skipped_;
  bool has_skipped_ = false;
};

}  // namespace eyelid::video
