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

// A camera is offline once it has missed three statuses.
constexpr Time kOfflineAfter = 35s;
// The time since a camera's last status is unaccounted for, but up to this much of it is not
// reported as blind.
constexpr Time kStatusGrace = 15s;
// A status that arrives this soon after other traffic may have been sent before the camera got the
// responses.
constexpr Time kResendGrace = 5s;
// This is well over the wait for a turn among cameras. A response this late says nothing of the
// present.
constexpr Time kBehindLag = 30s;
constexpr Time kMaxSkew = 60s;
constexpr Time kReportedHistory = std::chrono::days(1);

pipeline::Detector DetectorFor(std::vector<vision::Zone> zones, const HubContext& context) {
  return {context.teacher, context.wanted, vision::ZoneFilter(std::move(zones), context.wanted)};
}

}  // namespace

CameraSession::CameraSession(storage::CameraRecord record, std::vector<vision::Zone> config_zones,
                             std::span<const pipeline::Event> pending_events,
                             const HubContext& context, transport::Bus& bus)
    : record_(std::move(record)),
      id_(IdFromName(record_.name)),
      config_zones_(std::move(config_zones)),
      context_(context),
      bus_(bus),
      since_(context.clock.Now()),
      watching_at_(since_),

      queue_(record_.done),
      analyser_(DetectorFor(config_zones_, context),
                {.new_id = [&context] { return context.store.NewEventId(context.clock.Now()); },
                 .live = true}),
      occupancy_(context.terms, config_zones_),
      event_sink_(record_.name, context) {
  analyser_.events().Restore(record_.checkpoint);
  analyser_.ResetTracker();

  for (const pipeline::Event& event : pending_events) {
    if (context.clips) event_sink_.clips().Enqueue(event.id);
  }
  const std::optional<storage::CameraRecord::Edit> edit = std::exchange(record_.edit, std::nullopt);
  try {
    if (edit && edit->replaced == config_zones_) EditZones(edit->zones);
  } catch (const std::invalid_argument& error) {
    context.log(
        fmt::format("{}: the zones drawn on the dashboard no longer fit, and are dropped: {}.",
                    record_.name, error.what()));
  }
  context.store.Put(record_);
}

void CameraSession::OnMessage(PackedRequest request) {
  // After a restart, requests are ignored until a status has introduced the camera.
  if (!online_) return;
  last_message_at_ = context_.clock.Now();
  const PackedResponse acknowledgement{.boot = request.boot, .sequence = request.sequence};
  const size_t bytes = request.Bytes();
  const RequestQueue::AddResult result = queue_.Add(std::move(request), last_message_at_);
  if (result == RequestQueue::AddResult::kAnsweredBefore) Send(acknowledgement);
  if (result == RequestQueue::AddResult::kQueued) stats_.OnReceived(bytes);
}

void CameraSession::OnMessage(CameraStatus status) {
  last_message_at_ = context_.clock.Now();
  if (!std::exchange(online_, true) && record_.remote)
    context_.log(fmt::format("{}: online.", record_.name));
  stats_.OnStatus(status, status.boot == record_.done.boot);
  status_ = std::move(status);
  skew_ = status_.now - last_message_at_;
  if (status_.wake) context_.store.AddSleep(record_.name, status_.wake->last_sleep);
  if (record_.watched_since &&
      queue_.done() == storage::Cursor{.boot = status_.boot, .next = status_.next_sequence}) {
    context_.store.AddWatched(
        record_.name,
        {.start = std::max(status_.seen.start, *record_.watched_since), .end = status_.seen.end});
  }
  if (status_.in_flight > 0 && queue_.size() == 0 &&
      std::chrono::abs(last_message_at_ - busy_at_) > kResendGrace)
    Send(ResendRequest{});
  if (gate_loaded_ && status_.gate_checksum != ChecksumOf(gate_update_) &&
      gate_resend_timer_.Due(last_message_at_)) {
    bus_.Publish({.topic = context_.topics.Down(id_), .payload = gate_update_});
  }
}

void CameraSession::OnMessage(Preview preview) {
  video::DecodeJpeg(preview.jpeg);
  preview_ = std::move(preview);
}

void CameraSession::OnMessage(const SegmentResponse& response) {
  busy_at_ = last_message_at_ = context_.clock.Now();
  event_sink_.clips().OnSegment(response);
  RequestSegment();
}

void CameraSession::RequestSegment() {
  if (!online_) return;
  if (const std::optional<SegmentRequest> request =
          event_sink_.clips().Request(context_.clock.Now()))
    Send(*request);
}

void CameraSession::SetGate(std::optional<pipeline::Gate> gate, int gates_trained) {
  scheduler_.SetGate(std::move(gate));
  gates_trained_ = gates_trained;
  gate_loaded_ = true;
  SendGateUpdate();
}

void CameraSession::SendGateUpdate() {
  if (!gate_loaded_) return;
  gate_update_ = Encode(Pack(scheduler_.gate(), detector().zone_filter().zone_mask()));
  if (!online_ || status_.gate_checksum == ChecksumOf(gate_update_)) return;
  bus_.Publish({.topic = context_.topics.Down(id_), .payload = gate_update_});
  gate_resend_timer_.Restart(context_.clock.Now());
}

void CameraSession::Poll() {
  const Time now = context_.clock.Now();
  if (online_ && (now - last_message_at_ > kOfflineAfter || bus_.session() == 0)) online_ = false;
  if (std::exchange(was_online_, online_) && !online_ && record_.remote)
    context_.log(fmt::format("{}: offline.", record_.name));
  const bool caught_up = queue_.size() == 0 && (!online_ || status_.waiting == 0);
  if (state() == CameraState::kWatching || !caught_up) watching_at_ = now;
  if (now - watching_at_ > pipeline::kMaxStreamGap || (caught_up && state() == CameraState::kEnded))
    event_sink_.Apply(analyser_.events().Pause());
  RequestSegment();
  PublishState();
}

void CameraSession::PublishState() {
  const std::vector<std::string> before = record_.entities;
  context_.notifier.PublishCamera(Report(), record_.entities);
  if (record_.entities != before) context_.store.Put(record_);
}

BacklogScheduler::Action CameraSession::Screen(pipeline::DetectRequest& request) {
  return scheduler_.Decide(
      request, {.lag = queue_.Lag(context_.clock.Now()),
                .older_gate =
                    learns() && gate_loaded_ && queue_[0].gate_checksum != ChecksumOf(gate_update_),
                .next = queue_.size() > 1 ? &queue_[1] : nullptr,
                .in_visit = analyser_.events().InVisit(),
                .unsettled = unsettled_,
                .subjects = subjects_,
                .zone_mask = detector().zone_filter().zone_mask()});
}

Time CameraSession::RecordWatchedTime() {
  const PackedRequest& request = queue_[0];
  const int64_t expected = request.boot == record_.done.boot ? record_.done.next : 0;
  const bool clock_set_back = record_.watched_since > request.time;
  if (request.sequence != expected || !record_.watched_since || clock_set_back)
    record_.watched_since = request.time;
  const Time start = std::max(request.continuous_since, record_.watched_since.value());
  context_.store.AddWatched(record_.name, {.start = start, .end = request.time});
  return start;
}

pipeline::Observation CameraSession::Respond(const pipeline::DetectRequest& request,
                                             std::vector<vision::Finding> findings) {
  const Time continuous_since = RecordWatchedTime();
  if (analyser_.events().FollowsGap(request.view->time, continuous_since))
    event_sink_.Apply(analyser_.events().End());
  pipeline::Observation observation = analyser_.Track(request, std::move(findings));
  event_sink_.AddObservation(queue_[0], observation);
  event_sink_.Apply(analyser_.UpdateEvents());
  record_.checkpoint = analyser_.events().MakeCheckpoint();

  if (last_answered_ &&
      std::chrono::abs(observation.time - *last_answered_) > pipeline::kMaxStreamGap &&
      continuous_since > *last_answered_)
    occupancy_.Clear();
  last_answered_ = observation.time;
  subjects_ = observation.AnySubject() ? analyser_.tracker().subject_cells() : vision::CellMask();
  unsettled_ = std::ranges::any_of(observation.sightings, [](const vision::Sighting& sighting) {
    return sighting.motion_state != vision::MotionState::kScenery &&
           (sighting.confirmed || sighting.Active());
  });
  stats_.OnAnswered(observation);
  scheduler_.OnAnswered(observation.time);
  occupancy_.Add(observation, analyser_.tracker().StationaryObjects());
  if (!preview_ || std::chrono::abs(observation.time - preview_->time) > kStatusGrace)
    preview_ = {.time = observation.time, .jpeg = queue_[0].jpeg};

  PackedResponse response{.answered = true, .findings = observation.findings};
  response.findings.resize(std::min(response.findings.size(), kMaxFindings));
  Finish(std::move(response));
  PublishState();
  return observation;
}

void CameraSession::Decline(std::optional<BacklogScheduler::Action> action) {
  RecordWatchedTime();
  if (!action) record_.watched_since.reset();
  if (action != BacklogScheduler::Action::kSkip) stats_.OnDropped();
  Finish({});
}

void CameraSession::OnTeacherFailure(std::optional<bool> teacher_passed) {
  if (queue_.OnTeacherFailure(teacher_passed, context_.clock.Now())) Decline(std::nullopt);
}

void CameraSession::Finish(PackedResponse response) {
  response.boot = queue_[0].boot;
  response.sequence = queue_[0].sequence;
  reached_ = queue_[0].time;
  busy_at_ = context_.clock.Now();
  // A request that the teacher did not answer does not use up the camera's turn.
  queue_.Pop(response.answered ? std::optional(context_.clock.Now()) : std::nullopt);
  record_.done = queue_.done();
  context_.store.Put(record_);
  if (response.answered) context_.store.Flush();
  Send(std::move(response));
}

void CameraSession::EditZones(std::optional<std::vector<vision::Zone>> zones) {
  event_sink_.Apply(analyser_.SetDetector(DetectorFor(zones.value_or(config_zones_), context_)));
  record_.edit.reset();
  if (zones) record_.edit = {.zones = std::move(*zones), .replaced = config_zones_};
  last_answered_.reset();
  occupancy_ = Occupancy(context_.terms, this->zones());

  context_.store.Put(record_);
  SendGateUpdate();
}

std::optional<Preview> CameraSession::LatestPreview() {
  if (online_ && preview_timer_.Due(context_.clock.Now())) Send(PreviewRequest{});
  return preview_;
}

std::string CameraSession::Error() const {
  if (!online_)
    return last_message_at_ == Time{}
               ? "It has not been heard from."
               : fmt::format("It was last heard from at {}.", FormatUtc(last_message_at_));
  if (!status_.error.empty()) return status_.error;
  if (Lag() >= kBehindLag)
    return "Its frames are waiting for the teacher, so events will come late.";
  if (std::chrono::abs(skew_) < kMaxSkew) return "";
  return fmt::format("Its clock is {:+.0f} s from the hub's, and so are the times of its events.",
                     Seconds(skew_));
}

// Over a slow link the requests wait at the camera, and the hub's own queue is empty.
int64_t CameraSession::UnansweredCount() const {
  const storage::Cursor& done = queue_.done();
  return done.boot == status_.boot
             ? std::clamp<int64_t>(status_.next_sequence - done.next, 0, status_.waiting)
             : status_.waiting;
}

Time CameraSession::Lag() const {
  return online_ && queue_.size() == 0 && UnansweredCount() > 0
             ? std::max(Time{}, status_.now - reached_.value_or(status_.now))
             : queue_.Lag(context_.clock.Now());
}

CameraReport CameraSession::Report() const {
  const Time lag = Lag();
  const auto at_hub = static_cast<int64_t>(queue_.size());
  const int64_t waiting = std::max(at_hub, UnansweredCount());
  CameraStats stats = stats_;
  stats.SetWaiting(at_hub, waiting - at_hub);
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
          .stats = stats,
          .waiting = waiting,
          .lag = lag,
          .behind = lag >= kBehindLag,
          .events = event_sink_.confirmed(),
          .readings = occupancy_.Readings(),
          .readings_known = state() == CameraState::kWatching && lag < kBehindLag &&
                            record_.watched_since && last_answered_ >= status_.seen.start,
          .zones = zones(),
          .zones_edited = record_.edit.has_value(),
          .wake = status_.wake};
}

TimeSpan CameraSession::ReportedPeriod() const {
  const Time now = context_.clock.Now();
  return {.start = std::max(record_.first_seen, now - kReportedHistory), .end = now};
}

std::vector<TimeSpan> CameraSession::SleepPeriods() const {
  return context_.store.SleepPeriods(record_.name, ReportedPeriod());
}

std::vector<TimeSpan> CameraSession::BlindPeriods() const {
  const TimeSpan period = ReportedPeriod();
  const Time now = period.end;
  std::vector<TimeSpan> blind = context_.store.BlindPeriods(record_.name, period);
  if (!IsWorking(state()) || blind.empty() || blind.back().end != now) return blind;
  // The end of the last gap may only be waiting for the next status. That applies to the part since
  // the camera got its video back or fell asleep.
  const bool asleep = state() == CameraState::kAsleep && status_.wake;
  const Time pending =
      std::max(blind.back().start, asleep ? status_.wake->last_sleep.start : status_.seen.start);
  if (now - pending > kStatusGrace) return blind;
  blind.back().end = std::min(pending, now);
  if (blind.back().Length() <= Time{}) blind.pop_back();
  return blind;
}

void CameraSession::Send(DownlinkMessage message) {
  bus_.Publish({.topic = context_.topics.Down(id_), .payload = Encode(std::move(message))});
}

}  // namespace eyelid::run
