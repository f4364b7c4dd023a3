#include "live/registrar.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/wall_clock.h"
#include "media/jpeg.h"
#include "report/snapshot.h"

namespace eyelid {
namespace {

// Hindsight seldom chooses a frame from further back.
constexpr size_t kMostPictures = 8;

}  // namespace

Registrar::Registrar(std::string camera, const Office& office)
    : camera_(std::move(camera)), office_(office), clips_(office.journal, office.archive) {}

void Registrar::NotePicture(Time time, std::string jpeg) {
  pictures_.emplace_back(time, std::move(jpeg));
  if (pictures_.size() > kMostPictures) pictures_.pop_front();
}

void Registrar::File(const Chronicle::Revisions& revisions) {
  for (const Chronicle::Revision& revision : revisions) File(revision);
}

void Registrar::File(const Chronicle::Revision& revision) {
  Journal& journal = office_.journal;
  const std::optional<LiveEvent> before = journal.Event(revision.event.id);
  if (revision.withdrawn) {
    if (before && !before->possible) office_.announcer.Announce("withdrawn", *before);
    office_.archive.Delete(revision.event);
    return;
  }
  LiveEvent event = revision.event;
  event.camera = camera_;
  event.confirmed =
      before && (!before->possible || event.possible) ? before->confirmed : office_.clock.Now();
  if (before) event.files = before->files;
  journal.Put(event);
  if (revision.best_time) Photograph(revision, before.has_value());
  if (office_.clips && event.ClipWanted()) clips_.Consider(event.id);
  Announce(before, journal.Event(event.id).value());
}

void Registrar::Photograph(const Chronicle::Revision& revision, bool has_picture) {
  const Time best = revision.best_time.value();
  // Where something has vanished, the last picture from before then shows it.
  auto picture =
      std::ranges::upper_bound(pictures_, best, {}, &std::pair<Time, std::string>::first);
  if (picture != pictures_.begin()) --picture;
  if (picture == pictures_.end() || (has_picture && picture->first != best)) return;
  const Frame frame = DecodeJpeg(picture->second);
  office_.archive.SaveSnapshot(revision.event.id,
                               MakeSnapshot(frame, revision.best_boxes, office_.wanted.labels()));
  clips_.NoteBest(revision.event.id, picture->first, revision.best_boxes,
                  frame.DisplaySize().width);
}

void Registrar::Announce(const std::optional<LiveEvent>& before, const LiveEvent& event) {
  Announcer& announcer = office_.announcer;
  const bool was_known = before && !before->possible;
  if (event.possible) {
    if (was_known) announcer.Announce("withdrawn", event);
    return;
  }
  const bool ends = !event.open && (!was_known || before->open);
  // First, so that a notification has the picture.
  if (!was_known || ends)
    announcer.ShowSnapshot(IdOf(camera_), office_.archive.ReadSnapshot(event));
  if (!was_known) {
    ++confirmed_;
    office_.log(fmt::format("{}: {} at {}.", camera_, fmt::join(event.labels, ", "),
                            FormatUtc(event.span.start)));
    announcer.Announce("new", event);
  } else if (!ends && (event.open != before->open || event.still != before->still ||
                       event.zones != before->zones ||
                       !std::ranges::is_permutation(event.labels, before->labels))) {
    announcer.Announce("update", event);
  }
  if (ends) announcer.Announce("end", event);
}

void Registrar::NoteClip(const Archive::Developed& clip) {
  if (!clip.done) clips_.Retry(clip.event);
  const std::optional<LiveEvent> event = office_.journal.Event(clip.event);
  if (clip.done && event && !event->possible && event->files.clip_bytes > 0)
    office_.announcer.Announce("update", *event);
}

void Registrar::ShowLastSnapshot() {
  constexpr int64_t kMostPossibleSince = 20;
  const std::vector<LiveEvent> events =
      office_.journal.List({.camera = camera_, .limit = kMostPossibleSince});
  const auto last = std::ranges::find(events, false, &LiveEvent::possible);
  if (last != events.end())
    office_.announcer.ShowSnapshot(IdOf(camera_), office_.archive.ReadSnapshot(*last));
}

}  // namespace eyelid
