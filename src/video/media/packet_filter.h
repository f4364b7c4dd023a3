#pragma once

// Heavy: include this from .cc files only.

#include <future>

#include "video/bitstream/static_group_detector.h"
#include "video/media/frame_sampler.h"
#include "video/media/packet_reader.h"
#include "video/media/skimmed_group.h"

namespace eyelid::video {

// Keeps from the decoder the packets that analysis can do without: those that no analysed frame
// refers to and, when skimming, all after the first analysed frame of a group in which nothing
// changes. A group that is at all irregular passes whole.
class PacketFilter {
 public:
  // A frame that the decoder will not give.
  struct SkippedFrame {
    Time time{};
    Time keyframe{};                      // That of its group.
    std::shared_ptr<SkimmedGroup> group;  // Null unless it is to be analysed.
  };

  // Whether it knows what the frames of such a stream refer to.
  static bool Supports(const PacketReader& packets);
  // `packets` must outlive it, and stay where this leaves them.
  PacketFilter(PacketReader& packets, double fps, bool skim);

  // Null at the end. Valid until the next call.
  const Packet* Next();
  // The earliest, if it is shown before that time.
  std::optional<SkippedFrame> TakeSkipped(Time before);
  [[nodiscard]] bool has_skipped() const { return has_withheld_; }

 private:
  struct Group {
    std::vector<Packet> packets;
    std::vector<FrameDependencies> dependencies;
    bool regular = false;
    Time skimmed_from{};
    std::future<std::optional<ResidualEnergyMap>> strokes;  // Last, since it reads the packets.
  };

  void ReadPacket();
  Group ReadGroup();
  [[nodiscard]] bool IsRegular(const Group& group) const;
  void Plan(Group group);

  PacketReader& packets_;
  std::vector<uint8_t> setup_;
  NalParser framing_;
  FrameSampler ticker_;
  bool skim_;

  std::optional<Packet> next_;  // It begins the group after the last one read.
  FrameDependencies next_dependencies_;
  Time latest_ = Time::min();     // Of the groups read.
  bool parameters_sent_ = false;  // So that the setup's may be out of date.
  StaticGroupDetector stillness_;
  std::deque<Group> ahead_;
  std::deque<Packet> wanted_;
  Packet given_;
  std::deque<SkippedFrame> withheld_;
  bool has_withheld_ = false;
};

}  // namespace eyelid::video
