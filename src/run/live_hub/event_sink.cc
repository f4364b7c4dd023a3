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
    : camera_(std::move(camera)), context_(context), clips_(context.store, context.media_store) {}

void EventSink::AddObservation(const PackedRequest& request,
                               const pipeline::Observation& observation) {
  // On a full disk, the room that the store has reserved is for events.
  if (context_.media_store.HasRoom())
    context_.store.AddObservation(camera_, context_.clock.Now(), observation,
                                  context_.wanted.labels());
  source_ = request.source;
  origin_ = request.origin;
  pictures_.emplace_back(request.time, request.jpeg);
  if (pictures_.size() > kMaxPictures) pictures_.pop_front();
}

void EventSink::Apply(const pipeline::EventBuilder::Changes& changes) {
  for (const pipeline::EventBuilder::Change& change : changes) Apply(change);
}

void EventSink::Apply(const pipeline::EventBuilder::Change& change) {
  storage::HubStore& store = context_.store;
  const std::optional<pipeline::Event> before = store.Event(change.event.id);
  if (change.withdrawn) {
    if (before && !before->possible) context_.notifier.Notify("withdrawn", *before);
    context_.media_store.Delete(change.event.id);
    return;
  }
  pipeline::Event event = change.event;
  event.camera = camera_;
  event.source = before ? before->source : source_;
  event.origin = before ? before->origin : origin_;
  event.confirmed =
      before && (!before->possible || event.possible) ? before->confirmed : context_.clock.Now();
  event.files = before ? before->files : pipeline::EventFiles();
  store.Put(event);
  if (change.new_best_frame) SaveSnapshot(event, before.has_value());
  if (context_.clips && storage::ClipWanted(event)) clips_.Enqueue(event.id);
  NotifyChange(before, store.Event(event.id).value());
}

void EventSink::SaveSnapshot(pipeline::Event event, bool has_picture) {
  const Time best = event.best_time;
  // If a subject has departed, the last picture from before that time still shows it.
  auto picture =
      std::ranges::upper_bound(pictures_, best, {}, &std::pair<Time, std::string>::first);
  if (picture != pictures_.begin()) --picture;
  if (picture == pictures_.end() || (has_picture && picture->first != best)) return;
  const video::Frame frame = video::DecodeJpeg(picture->second);
  event.files.picture_width = frame.DisplaySize().width;
  context_.store.Put(event);
  context_.media_store.SaveSnapshot(event.id, output::MakeSnapshot(frame, event.best_boxes));
}

void EventSink::NotifyChange(const std::optional<pipeline::Event>& before,
                             const pipeline::Event& event) {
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
  const std::optional<pipeline::Event> event = context_.store.Event(clip.event);
  if (clip.done && event && !event->possible && event->files.clip_bytes > 0)
    context_.notifier.Notify("update", *event);
}

void EventSink::ShowLastSnapshot() {
  constexpr int64_t kMaxPossibleSince = 20;
  const std::vector<pipeline::Event> events =
      context_.store.List({.camera = camera_, .limit = kMaxPossibleSince});
  const auto last = std::ranges::find(events, false, &pipeline::Event::possible);
  if (last != events.end())
    context_.notifier.PublishSnapshot(IdFromName(camera_),
                                      context_.media_store.ReadSnapshot(*last));
}

}  // namespace eyelid::run
