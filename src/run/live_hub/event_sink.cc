#include "run/live_hub/event_sink.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/wall_clock.h"
#include "output/report/snapshot.h"
#include "video/media/jpeg.h"

namespace eyelid::run {
namespace {

// An event's best frame is seldom more than this many pictures back.
constexpr size_t kMaxPictures = 8;

}  // namespace

EventSink::EventSink(std::string camera, const HubContext& context)
    : camera_(std::move(camera)),
      context_(context),
      clips_(context.event_store, context.media_store) {}

void EventSink::AddPicture(Time time, std::string jpeg) {
  pictures_.emplace_back(time, std::move(jpeg));
  if (pictures_.size() > kMaxPictures) pictures_.pop_front();
}

void EventSink::Apply(const EventBuilder::Changes& changes) {
  for (const EventBuilder::Change& change : changes) Apply(change);
}

void EventSink::Apply(const EventBuilder::Change& change) {
  EventStore& event_store = context_.event_store;
  const std::optional<LiveEvent> before = event_store.Event(change.event.id);
  if (change.withdrawn) {
    if (before && !before->possible) context_.notifier.Notify("withdrawn", *before);
    context_.media_store.Delete(change.event);
    return;
  }
  LiveEvent event = change.event;
  event.camera = camera_;
  event.confirmed =
      before && (!before->possible || event.possible) ? before->confirmed : context_.clock.Now();
  if (before) event.files = before->files;
  event_store.Put(event);
  if (change.best_time) SaveSnapshot(change, before.has_value());
  if (context_.clips && event.ClipWanted()) clips_.Enqueue(event.id);
  NotifyChange(before, event_store.Event(event.id).value());
}

void EventSink::SaveSnapshot(const EventBuilder::Change& change, bool has_picture) {
  const Time best = change.best_time.value();
  // If a subject has departed, the last picture from before that time still shows it.
  auto picture =
      std::ranges::upper_bound(pictures_, best, {}, &std::pair<Time, std::string>::first);
  if (picture != pictures_.begin()) --picture;
  if (picture == pictures_.end() || (has_picture && picture->first != best)) return;
  const video::Frame frame = video::DecodeJpeg(picture->second);
  context_.media_store.SaveSnapshot(
      change.event.id, output::MakeSnapshot(frame, change.best_boxes, context_.wanted.labels()));
  clips_.SetBestFrame(change.event.id, picture->first, change.best_boxes,
                      frame.DisplaySize().width);
}

void EventSink::NotifyChange(const std::optional<LiveEvent>& before, const LiveEvent& event) {
  Notifier& notifier = context_.notifier;
  const bool was_known = before && !before->possible;
  if (event.possible) {
    if (was_known) notifier.Notify("withdrawn", event);
    return;
  }
  const bool ends = !event.open && (!was_known || before->open);
  // The snapshot is published first, so that a notification can show it.
  if (!was_known || ends)
    notifier.PublishSnapshot(IdFromName(camera_), context_.media_store.ReadSnapshot(event));
  if (!was_known) {
    ++confirmed_;
    context_.log(fmt::format("{}: {} at {}.", camera_, fmt::join(event.labels, ", "),
                             FormatUtc(event.span.start)));
    notifier.Notify("new", event);
  } else if (!ends && (event.open != before->open || event.stationary != before->stationary ||
                       event.zones != before->zones ||
                       !std::ranges::is_permutation(event.labels, before->labels))) {
    notifier.Notify("update", event);
  }
  if (ends) notifier.Notify("end", event);
}

void EventSink::OnClip(const MediaStore::TranscodeResult& clip) {
  if (!clip.done) clips_.Retry(clip.event);
  const std::optional<LiveEvent> event = context_.event_store.Event(clip.event);
  if (clip.done && event && !event->possible && event->files.clip_bytes > 0)
    context_.notifier.Notify("update", *event);
}

void EventSink::ShowLastSnapshot() {
  constexpr int64_t kMaxPossibleSince = 20;
  const std::vector<LiveEvent> events =
      context_.event_store.List({.camera = camera_, .limit = kMaxPossibleSince});
  const auto last = std::ranges::find(events, false, &LiveEvent::possible);
  if (last != events.end())
    context_.notifier.PublishSnapshot(IdFromName(camera_),
                                      context_.media_store.ReadSnapshot(*last));
}

}  // namespace eyelid::run
