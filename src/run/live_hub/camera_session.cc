#include "run/live_hub/camera_session.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/wall_clock.h"
#include "run/protocol/codec.h"
#include "run/protocol/packing.h"
#include "video/media/jpeg.h"

namespace eyelid::run {
namespace {

// Three statuses missed.
constexpr Time kSilence = 35s;
// What a camera has seen since its last status is not yet known, but is not called blind.
constexpr Time kStatusGrace = 15s;
// A status that comes this soon after other traffic may have crossed with the answers.
constexpr Time kCrossing = 5s;
// Well over the wait for a turn among cameras. An answer this late says nothing of the present.
constexpr Time kBehind = 30s;
constexpr Time kMaxSkew = 60s;
constexpr Time kBlindListed = std::chrono::days(1);

std::optional<LiveEvent> Unfinished(std::span<const LiveEvent> events) {
  const auto found = std::ranges::find_if(events, &LiveEvent::unfinished);
  return found != events.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace

CameraSession::CameraSession(CameraRecord record, std::vector<vision::Zone> config_zones,
                             std::span<const LiveEvent> unsettled, const HubContext& context,
                             transport::Bus& bus)
    : record_(std::move(record)),
      id_(IdFromName(record_.name)),
      config_zones_(std::move(config_zones)),
      context_(context),
      bus_(bus),
      since_(context.clock.Now()),
      watching_at_(since_),
      zone_filter_(config_zones_, context.wanted),
      backlog_(record_.done),
      event_builder_([&context] { return context.event_store.NewId(context.clock.Now()); },
                     Unfinished(unsettled), record_.stationary),
      occupancy_(context.terms, config_zones_),
      event_sink_(record_.name, context) {
  for (const LiveEvent& event : unsettled) {
    if (context.clips) event_sink_.clips().Enqueue(event.id);
  }
  const std::optional<CameraRecord::Edit> edit = std::exchange(record_.edit, std::nullopt);
  try {
    if (edit && edit->replaced == config_zones_) EditZones(edit->zones);
  } catch (const std::invalid_argument& error) {
    context.log(
        fmt::format("{}: the zones drawn on the dashboard no longer fit, and are dropped: {}.",
                    record_.name, error.what()));
  }
  context.event_store.Put(record_);
}

void CameraSession::OnMessage(PackedRequest parcel) {
  // After a restart, the status that is on its way says who it is.
  if (!online_) return;
  heard_ = context_.clock.Now();
  const PackedResponse receipt{.boot = parcel.boot, .sequence = parcel.sequence};
  const size_t bytes = parcel.Bytes();
  const RequestQueue::AddResult fate = backlog_.Add(std::move(parcel), heard_);
  if (fate == RequestQueue::AddResult::kAnsweredBefore) Send(receipt);
  if (fate == RequestQueue::AddResult::kQueued) tally_.OnReceived(bytes);
}

void CameraSession::OnMessage(CameraStatus status) {
  heard_ = context_.clock.Now();
  if (!std::exchange(online_, true) && record_.remote)
    context_.log(fmt::format("{}: online.", record_.name));
  tally_.OnStatus(status, status.boot == record_.done.boot);
  status_ = std::move(status);
  skew_ = status_.now - heard_;
  if (status_.wake) context_.event_store.AddSleep(record_.name, status_.wake->last_sleep);
  if (record_.watched_since &&
      backlog_.done() == Cursor{.boot = status_.boot, .next = status_.next_sequence}) {
    context_.event_store.AddWatched(
        record_.name,
        {.start = std::max(status_.seen.start, *record_.watched_since), .end = status_.seen.end});
  }
  if (status_.in_flight > 0 && backlog_.size() == 0 &&
      std::chrono::abs(heard_ - busy_at_) > kCrossing)
    Send(ResendRequest{});
  if (enrolled_ && status_.gate_checksum != ChecksumOf(orders_) && ordering_.Due(heard_)) {
    bus_.Publish({.topic = context_.topics.Down(id_), .payload = orders_});
  }
}

void CameraSession::OnMessage(Preview preview) {
  video::DecodeJpeg(preview.jpeg);
  picture_ = std::move(preview);
}

void CameraSession::OnMessage(const SegmentResponse& footage) {
  busy_at_ = heard_ = context_.clock.Now();
  event_sink_.clips().OnSegment(footage);
  AskForFootage();
}

void CameraSession::AskForFootage() {
  if (!online_) return;
  if (const std::optional<SegmentRequest> want = event_sink_.clips().Request(context_.clock.Now()))
    Send(*want);
}

void CameraSession::SetGate(std::optional<pipeline::Gate> gate, int gates_trained) {
  scheduler_.SetGate(std::move(gate));
  gates_trained_ = gates_trained;
  enrolled_ = true;
  IssueOrders();
}

void CameraSession::IssueOrders() {
  if (!enrolled_) return;
  orders_ = Encode(Pack(scheduler_.gate(), zone_filter_.zone_mask()));
  if (!online_ || status_.gate_checksum == ChecksumOf(orders_)) return;
  bus_.Publish({.topic = context_.topics.Down(id_), .payload = orders_});
  ordering_.Restart(context_.clock.Now());
}

void CameraSession::Poll() {
  const Time now = context_.clock.Now();
  if (online_ && (now - heard_ > kSilence || bus_.session() == 0)) online_ = false;
  if (std::exchange(was_online_, online_) && !online_ && record_.remote)
    context_.log(fmt::format("{}: offline.", record_.name));
  const bool caught_up = backlog_.size() == 0 && (!online_ || status_.waiting == 0);
  if (state() == CameraState::kWatching || !caught_up) watching_at_ = now;
  if (now - watching_at_ > kMaxStreamGap || (caught_up && state() == CameraState::kEnded))
    event_sink_.Apply(event_builder_.Pause());
  AskForFootage();
  Describe();
}

void CameraSession::Describe() {
  const std::vector<std::string> before = record_.entities;
  context_.notifier.PublishCamera(Report(), record_.entities);
  if (record_.entities != before) context_.event_store.Put(record_);
}

BacklogScheduler::Action CameraSession::Screen(pipeline::DetectRequest& request) {
  return scheduler_.Decide(request, {.lag = backlog_.Lag(context_.clock.Now()),
                                     .older_gate = learns() && enrolled_ &&
                                                   backlog_[0].gate_checksum != ChecksumOf(orders_),
                                     .next = backlog_.size() > 1 ? &backlog_[1] : nullptr,
                                     .in_visit = event_builder_.InVisit(),
                                     .unsettled = unsettled_,
                                     .subjects = subjects_,
                                     .zone_mask = zone_filter_.zone_mask()});
}

vision::TrackChanges CameraSession::Track(const pipeline::DetectRequest& request,
                                          std::span<const vision::Finding> findings) {
  if (last_answer_ && request.view->time < *last_answer_) tracker_ = {};  // A clock was set back.
  tracker_.SetStationaryObjects(request.stationary_objects);
  return tracker_.Update(request.view, findings, request.trajectories).changes;
}

Time CameraSession::NoteWatchedUpToFirst() {
  const PackedRequest& parcel = backlog_[0];
  const int64_t expected = parcel.boot == record_.done.boot ? record_.done.next : 0;
  const bool clock_set_back = record_.watched_since > parcel.time;
  if (parcel.sequence != expected || !record_.watched_since || clock_set_back)
    record_.watched_since = parcel.time;
  const Time start = std::max(parcel.continuous_since, record_.watched_since.value());
  context_.event_store.AddWatched(record_.name, {.start = start, .end = parcel.time});
  return start;
}

void CameraSession::Respond(const pipeline::Observation& observation) {
  const PackedRequest& parcel = backlog_[0];
  const Time stretch = NoteWatchedUpToFirst();
  if (last_answer_ && std::chrono::abs(observation.time - *last_answer_) > kMaxStreamGap &&
      stretch > *last_answer_)
    occupancy_.Clear();
  last_answer_ = observation.time;
  subjects_ = observation.AnySubject() ? tracker_.subject_cells() : vision::CellMask();
  unsettled_ = std::ranges::any_of(observation.sightings, [](const vision::Sighting& sighting) {
    return sighting.motion_state != vision::MotionState::kScenery &&
           (sighting.confirmed || sighting.Active());
  });
  tally_.OnAnswered(observation);
  scheduler_.OnAnswered(observation.time);
  occupancy_.Add(observation, tracker_.StationaryObjects());
  if (!picture_ || std::chrono::abs(parcel.time - picture_->time) > kStatusGrace)
    picture_ = {.time = parcel.time, .jpeg = parcel.jpeg};
  event_sink_.AddPicture(parcel.time, parcel.jpeg);
  event_sink_.Apply(event_builder_.Add(observation, {.continuous_since = stretch,
                                                     .source = parcel.source,
                                                     .origin = parcel.origin,
                                                     .labels = context_.wanted.labels(),
                                                     .zones = zones()}));
  record_.stationary = event_builder_.Stationary();
  PackedResponse reply{.answered = true, .findings = observation.findings};
  reply.findings.resize(std::min(reply.findings.size(), kMaxFindings));
  Finish(std::move(reply));
  Describe();
}

void CameraSession::Decline(std::optional<BacklogScheduler::Action> fate) {
  NoteWatchedUpToFirst();
  if (!fate) record_.watched_since.reset();
  if (fate != BacklogScheduler::Action::kSkip) tally_.OnDropped();
  Finish({});
}

void CameraSession::OnTeacherFailure(std::optional<bool> teacher_passed) {
  if (backlog_.OnTeacherFailure(teacher_passed, context_.clock.Now())) Decline(std::nullopt);
}

void CameraSession::Finish(PackedResponse reply) {
  reply.boot = backlog_[0].boot;
  reply.sequence = backlog_[0].sequence;
  reached_ = backlog_[0].time;
  busy_at_ = context_.clock.Now();
  // What costs the teacher nothing does not use up the camera's turn.
  backlog_.Pop(reply.answered ? std::optional(context_.clock.Now()) : std::nullopt);
  record_.done = backlog_.done();
  context_.event_store.Put(record_);
  if (reply.answered) context_.event_store.Flush();
  Send(std::move(reply));
}

void CameraSession::EditZones(std::optional<std::vector<vision::Zone>> zones) {
  zone_filter_ = vision::ZoneFilter(zones.value_or(config_zones_), context_.wanted);
  record_.edit.reset();
  if (zones) record_.edit = {.zones = std::move(*zones), .replaced = config_zones_};
  // Tracks and the log hold zones by their numbers.
  tracker_ = {};
  last_answer_.reset();
  occupancy_ = Occupancy(context_.terms, this->zones());
  event_sink_.Apply(event_builder_.Restart());
  context_.event_store.Put(record_);
  IssueOrders();
}

std::optional<Preview> CameraSession::LatestPreview() {
  if (online_ && glimpsing_.Due(context_.clock.Now())) Send(PreviewRequest{});
  return picture_;
}

std::string CameraSession::Error() const {
  if (!online_)
    return heard_ == Time{} ? "It has not been heard from."
                            : fmt::format("It was last heard from at {}.", FormatUtc(heard_));
  if (!status_.error.empty()) return status_.error;
  if (Lag() >= kBehind) return "Its frames are waiting for the teacher, so events will come late.";
  if (std::chrono::abs(skew_) < kMaxSkew) return "";
  return fmt::format("Its clock is {:+.0f} s from the hub's, and so are the times of its events.",
                     Seconds(skew_));
}

// Over a narrow link the questions wait at the camera, and the hub's own queue is empty.
int64_t CameraSession::StillToCome() const {
  const Cursor& done = backlog_.done();
  return done.boot == status_.boot
             ? std::clamp<int64_t>(status_.next_sequence - done.next, 0, status_.waiting)
             : status_.waiting;
}

Time CameraSession::Lag() const {
  return online_ && backlog_.size() == 0 && StillToCome() > 0
             ? std::max(Time{}, status_.now - reached_.value_or(status_.now))
             : backlog_.Lag(context_.clock.Now());
}

CameraReport CameraSession::Report() const {
  const Time lag = Lag();
  const auto at_hub = static_cast<int64_t>(backlog_.size());
  const int64_t waiting = std::max(at_hub, StillToCome());
  CameraStats tally = tally_;
  tally.SetWaiting(at_hub, waiting - at_hub);
  return {.name = record_.name,
          .id = id_,
          .source = status_.source,
          .remote = record_.remote,
          .state = state(),
          .error = Error(),
          .mode = status_.mode,
          .fail_open = status_.fail_open,
          .gates_trained = gates_trained_,
          .since = since_,
          .first_seen = record_.first_seen,
          .stats = tally,
          .waiting = waiting,
          .lag = lag,
          .behind = lag >= kBehind,
          .events = event_sink_.confirmed(),
          .readings = occupancy_.Readings(),
          .readings_known = state() == CameraState::kWatching && lag < kBehind &&
                            record_.watched_since && last_answer_ >= status_.seen.start,
          .zones = zones(),
          .zones_edited = record_.edit.has_value(),
          .wake = status_.wake};
}

TimeSpan CameraSession::Listed() const {
  const Time now = context_.clock.Now();
  return {.start = std::max(record_.first_seen, now - kBlindListed), .end = now};
}

std::vector<TimeSpan> CameraSession::SleepPeriods() const {
  return context_.event_store.SleepPeriods(record_.name, Listed());
}

std::vector<TimeSpan> CameraSession::BlindPeriods() const {
  const TimeSpan listed = Listed();
  const Time now = listed.end;
  std::vector<TimeSpan> blind = context_.event_store.BlindPeriods(record_.name, listed);
  if (!IsWorking(state()) || blind.empty() || blind.back().end != now) return blind;
  // Of the last gap, only the part since the camera got its video back or fell asleep can be
  // pending.
  const bool asleep = state() == CameraState::kAsleep && status_.wake;
  const Time pending =
      std::max(blind.back().start, asleep ? status_.wake->last_sleep.start : status_.seen.start);
  if (now - pending > kStatusGrace) return blind;
  blind.back().end = std::min(pending, now);
  if (blind.back().Length() <= Time{}) blind.pop_back();
  return blind;
}

void CameraSession::Send(DownlinkMessage letter) {
  bus_.Publish({.topic = context_.topics.Down(id_), .payload = Encode(std::move(letter))});
}

}  // namespace eyelid::run
