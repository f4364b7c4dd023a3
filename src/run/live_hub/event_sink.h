#pragma once

#include <deque>

#include "base/log.h"
#include "pipeline/events/event_builder.h"
#include "run/live_hub/clip_fetcher.h"
#include "run/live_hub/notifier.h"
#include "run/protocol/wire_messages.h"
#include "vision/detect/teacher.h"

namespace eyelid::run {

// The hub's objects that all of its camera sessions share.
struct HubContext {
  vision::Teacher& teacher;
  const vision::LabelFilter& wanted;
  std::span<const FindTerm> terms;
  const transport::Topics& topics;
  bool clips = true;
  const Clock& clock;
  const Log& log;
  storage::HubStore& store;
  MediaStore& media_store;
  Notifier& notifier;
};

// Acts on each change to one camera's events: stores the event, arranges its snapshot and clip, and
// sends notifications.
class EventSink {
 public:
  // The context must outlive it.
  EventSink(std::string camera, const HubContext& context);

  // Stores an observation. Its request's picture is kept too, in case it becomes an event's
  // snapshot.
  void AddObservation(const PackedRequest& request, const pipeline::Observation& observation);
  void Apply(const pipeline::EventBuilder::Changes& changes);
  void OnClip(const MediaStore::TranscodeResult& clip);
  void ShowLastSnapshot();

  ClipFetcher& clips() { return clips_; }
  [[nodiscard]] int64_t confirmed() const { return confirmed_; }

 private:
  void Apply(const pipeline::EventBuilder::Change& change);
  void SaveSnapshot(pipeline::Event event, bool has_picture);
  void NotifyChange(const std::optional<pipeline::Event>& before, const pipeline::Event& event);

  std::string camera_;
  const HubContext& context_;
  ClipFetcher clips_;
  std::string source_;  // The stream of the latest request, and when it was opened.
  Time origin_{};
  std::deque<std::pair<Time, std::string>> pictures_;
  int64_t confirmed_ = 0;
};

}  // namespace eyelid::run
