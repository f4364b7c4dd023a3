#pragma once

#include <deque>

#include "base/log.h"
#include "run/live_hub/clip_fetcher.h"
#include "run/live_hub/event_builder.h"
#include "run/live_hub/notifier.h"

namespace eyelid::run {

// The hub's objects that all of its camera sessions share.
struct HubContext {
  const vision::LabelFilter& wanted;
  std::span<const FindTerm> terms;
  const transport::Topics& topics;
  bool clips = true;
  const Clock& clock;
  const Log& log;
  EventStore& event_store;
  MediaStore& media_store;
  Notifier& notifier;
};

// Acts on each change to one camera's events: stores the event, arranges its snapshot and clip, and
// sends notifications.
class EventSink {
 public:
  // The context must outlive it.
  EventSink(std::string camera, const HubContext& context);

  // Keeps a picture that the teacher saw, in case it becomes an event's snapshot.
  void AddPicture(Time time, std::string jpeg);
  void Apply(const EventBuilder::Changes& changes);
  void OnClip(const MediaStore::TranscodeResult& clip);
  void ShowLastSnapshot();

  ClipFetcher& clips() { return clips_; }
  [[nodiscard]] int64_t confirmed() const { return confirmed_; }

 private:
  void Apply(const EventBuilder::Change& change);
  void SaveSnapshot(const EventBuilder::Change& change, bool has_picture);
  void NotifyChange(const std::optional<LiveEvent>& before, const LiveEvent& event);

  std::string camera_;
  const HubContext& context_;
  ClipFetcher clips_;
  std::deque<std::pair<Time, std::string>> pictures_;
  int64_t confirmed_ = 0;
};

}  // namespace eyelid::run
