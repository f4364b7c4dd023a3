#pragma once

#include <deque>

#include "base/log.h"
#include "run/live_hub/clip_fetcher.h"
#include "run/live_hub/event_builder.h"
#include "run/live_hub/notifier.h"

namespace eyelid::run {

// What the parts of a hub that serve one camera share with all the others.
struct HubContext {
  const vision::LabelFilter& wanted;
  std::span<const FindTerm> terms;
  const transport::Topics& topics;
  bool clips = true;
  const Clock& clock;
  const Log& log;
  EventStore& event_store;
  MediaStore& archive;
  Notifier& notifier;
};

// Acts on each change to one camera's events: stores it, sees to its picture and clip, and
// announces it.
class EventSink {
 public:
  // The office must outlive it.
  EventSink(std::string camera, const HubContext& context);

  // Keeps a picture that the teacher saw, in case it becomes an event's.
  void AddPicture(Time time, std::string jpeg);
  void Apply(const EventBuilder::Changes& revisions);
  void OnClip(const MediaStore::TranscodeResult& clip);
  void ShowLastSnapshot();

  ClipFetcher& clips() { return clips_; }
  [[nodiscard]] int64_t confirmed() const { return confirmed_; }

 private:
  void Apply(const EventBuilder::Change& revision);
  void SaveSnapshot(const EventBuilder::Change& revision, bool has_picture);
  void Announce(const std::optional<LiveEvent>& before, const LiveEvent& event);

  std::string camera_;
  const HubContext& context_;
  ClipFetcher clips_;
  std::deque<std::pair<Time, std::string>> pictures_;
  int64_t confirmed_ = 0;
};

}  // namespace eyelid::run
