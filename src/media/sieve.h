#pragma once

// Heavy: include this from .cc files only.

#include <future>

#include "codec/stillness.h"
#include "media/packet_reader.h"
#include "media/skimmed_group.h"
#include "media/ticker.h"

namespace eyelid {

// Keeps from the decoder the packets that analysis can do without: those that no analysed frame
// refers to and, when skimming, all after the first analysed frame of a group in which nothing
// changes. A group that is at all irregular passes whole.
class Sieve {
 public:
  // A frame that the decoder will not give.
  struct Withheld {
    Time time{};
    Time keyframe{};                      // That of its group.
    std::shared_ptr<SkimmedGroup> group;  // Null unless it is to be analysed.
  };

  // Whether it knows what the frames of such a stream refer to.
  static bool Suits(const PacketReader& packets);
  // `packets` must outlive it, and stay where this leaves them.
  Sieve(PacketReader& packets, double fps, bool skim);

  // Null at the end. Valid until the next call.
  const Packet* Next();
  // The earliest, if it is shown before that time.
  std::optional<Withheld> TakeWithheld(Time before);
  [[nodiscard]] bool has_withheld() const { return has_withheld_; }

 private:
  struct Group {
    std::vector<Packet> packets;
    std::vector<FrameDependencies> dependencies;
    bool regular = false;
    Time skimmed_from{};
    std::future<std::optional<Strokes>> strokes;  // Last, since it reads the packets.
  };

  void ReadPacket();
  Group ReadGroup();
  [[nodiscard]] bool IsRegular(const Group& group) const;
  void Plan(Group group);

  PacketReader& packets_;
  std::vector<uint8_t> setup_;
  Framing framing_;
  Ticker ticker_;
  bool skim_;

  std::optional<Packet> next_;  // It begins the group after the last one read.
  FrameDependencies next_dependencies_;
  Time latest_ = Time::min();     // Of the groups read.
  bool parameters_sent_ = false;  // So that the setup's may be out of date.
  Stillness stillness_;
  std::deque<Group> ahead_;
  std::deque<Packet> wanted_;
  Packet given_;
  std::deque<Withheld> withheld_;
  bool has_withheld_ = false;
};

}  // namespace eyelid
