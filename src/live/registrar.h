#pragma once

#include <deque>

#include "core/log.h"
#include "live/announcer.h"
#include "live/chronicle.h"
#include "live/clip_gatherer.h"

namespace eyelid {

// What the parts of a hub that serve one camera share with all the others.
struct Office {
  const Wanted& wanted;
  std::span<const Term> terms;
  const Topics& topics;
  bool clips = true;
  const Clock& clock;
  const Log& log;
  Journal& journal;
  Archive& archive;
  Announcer& announcer;
};

// Acts on each change to one camera's events: stores it, sees to its picture and clip, and
// announces it.
class Registrar {
 public:
  // The office must outlive it.
  Registrar(std::string camera, const Office& office);

  // Keeps a picture that the teacher saw, in case it becomes an event's.
  void NotePicture(Time time, std::string jpeg);
  void File(const Chronicle::Revisions& revisions);
  void NoteClip(const Archive::Developed& clip);
  void ShowLastSnapshot();

  ClipGatherer& clips() { return clips_; }
  [[nodiscard]] int64_t confirmed() const { return confirmed_; }

 private:
  void File(const Chronicle::Revision& revision);
  void Photograph(const Chronicle::Revision& revision, bool has_picture);
  void Announce(const std::optional<LiveEvent>& before, const LiveEvent& event);

  std::string camera_;
  const Office& office_;
  ClipGatherer clips_;
  std::deque<std::pair<Time, std::string>> pictures_;
  int64_t confirmed_ = 0;
};

}  // namespace eyelid
