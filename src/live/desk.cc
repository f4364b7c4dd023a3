#include "live/desk.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/wall_clock.h"
#include "media/jpeg.h"
#include "wire/codec.h"
#include "wire/packing.h"

namespace eyelid {
namespace {

// Three statuses missed.
constexpr Time kSilence = 35s;
// What a camera has seen since its last status is not yet known, but is not called blind.
constexpr Time kStatusGrace = 15s;
// A status that comes this soon after other traffic may have crossed with the answers.
constexpr Time kCrossing = 5s;
// Well over the wait for a turn among cameras. An answer this late says nothing of the present.
constexpr Time kBehind = 30s;
constexpr Time kMostSkew = 60s;
constexpr Time kBlindListed = std::chrono::days(1);

std::optional<LiveEvent> Unfinished(std::span<const LiveEvent> events) {
  const auto found = std::ranges::find_if(events, &LiveEvent::unfinished);
  return found != events.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace

Desk::Desk(CameraRecord record, std::vector<Zone> config_zones,
           std::span<const LiveEvent> unsettled, const Office& office, Bus& bus)
    : record_(std::move(record)),
      id_(IdOf(record_.name)),
      config_zones_(std::move(config_zones)),
      office_(office),
      bus_(bus),
      since_(office.clock.Now()),
      watching_at_(since_),
      zoning_(config_zones_, office.wanted),
      backlog_(record_.done),
      chronicle_([&office] { return office.journal.NewId(office.clock.Now()); },
                 Unfinished(unsettled), record_.resting),
      occupancy_(office.terms, config_zones_),
      registrar_(record_.name, office) {
  for (const LiveEvent& event : unsettled) {
    if (office.clips) registrar_.clips().Consider(event.id);
  }
  const std::optional<CameraRecord::Edit> edit = std::exchange(record_.edit, std::nullopt);
  try {
    if (edit && edit->replaced == config_zones_) EditZones(edit->zones);
  } catch (const std::invalid_argument& error) {
    office.log(
        fmt::format("{}: the zones drawn on the dashboard no longer fit, and are dropped: {}.",
                    record_.name, error.what()));
  }
  office.journal.Put(record_);
}

void Desk::Take(Parcel parcel) {
  // After a restart, the status that is on its way says who it is.
  if (!online_) return;
  heard_ = office_.clock.Now();
  const Reply receipt{.boot = parcel.boot, .sequence = parcel.sequence};
  const size_t bytes = parcel.Bytes();
  const Backlog::Receipt fate = backlog_.Add(std::move(parcel), heard_);
  if (fate == Backlog::Receipt::kAnsweredBefore) Send(receipt);
  if (fate == Backlog::Receipt::kQueued) tally_.NoteReceived(bytes);
}

void Desk::Take(Status status) {
  heard_ = office_.clock.Now();
  if (!std::exchange(online_, true) && record_.remote)
    office_.log(fmt::format("{}: online.", record_.name));
  tally_.Take(status, status.boot == record_.done.boot);
  status_ = std::move(status);
  skew_ = status_.now - heard_;
  if (status_.wake) office_.journal.NoteNap(record_.name, status_.wake->nap);
  if (record_.sound_since &&
      backlog_.done() == Cursor{.boot = status_.boot, .next = status_.next_sequence}) {
    office_.journal.NoteWatched(
        record_.name,
        {.start = std::max(status_.seen.start, *record_.sound_since), .end = status_.seen.end});
  }
  if (status_.in_flight > 0 && backlog_.size() == 0 &&
      std::chrono::abs(heard_ - busy_at_) > kCrossing)
    Send(Resend{});
  if (enrolled_ && status_.orders != ChecksumOf(orders_) && ordering_.Due(heard_)) {
    bus_.Publish({.topic = office_.topics.Down(id_), .payload = orders_});
  }
}

void Desk::Take(Glimpse glimpse) {
  DecodeJpeg(glimpse.jpeg);
  picture_ = std::move(glimpse);
}

void Desk::Take(const Footage& footage) {
  busy_at_ = heard_ = office_.clock.Now();
  registrar_.clips().Take(footage);
  AskForFootage();
}

void Desk::AskForFootage() {
  if (!online_) return;
  if (const std::optional<WantFootage> want = registrar_.clips().Request(office_.clock.Now()))
    Send(*want);
}

void Desk::SetGate(std::optional<Gate> gate, int gates_trained) {
  triage_.SetGate(std::move(gate));
  gates_trained_ = gates_trained;
  enrolled_ = true;
  IssueOrders();
}

void Desk::IssueOrders() {
  if (!enrolled_) return;
  orders_ = Encode(Pack(triage_.gate(), zoning_.footholds()));
  if (!online_ || status_.orders == ChecksumOf(orders_)) return;
  bus_.Publish({.topic = office_.topics.Down(id_), .payload = orders_});
  ordering_.Restart(office_.clock.Now());
}

void Desk::Tend() {
  const Time now = office_.clock.Now();
  if (online_ && (now - heard_ > kSilence || bus_.session() == 0)) online_ = false;
  if (std::exchange(was_online_, online_) && !online_ && record_.remote)
    office_.log(fmt::format("{}: offline.", record_.name));
  const bool caught_up = backlog_.size() == 0 && (!online_ || status_.waiting == 0);
  if (state() == CameraState::kWatching || !caught_up) watching_at_ = now;
  if (now - watching_at_ > kLongestBreak || (caught_up && state() == CameraState::kEnded))
    registrar_.File(chronicle_.Pause());
  AskForFootage();
  Describe();
}

void Desk::Describe() {
  const std::vector<std::string> before = record_.entities;
  office_.announcer.Describe(Report(), record_.entities);
  if (record_.entities != before) office_.journal.Put(record_);
}

Triage::Fate Desk::Judge(Question& question) {
  return triage_.Judge(
      question, {.lag = backlog_.Lag(office_.clock.Now()),
                 .older_gate = learns() && enrolled_ && backlog_[0].orders != ChecksumOf(orders_),
                 .next = backlog_.size() > 1 ? &backlog_[1] : nullptr,
                 .in_visit = chronicle_.InVisit(),
                 .unsettled = unsettled_,
                 .subjects = subjects_,
                 .footholds = zoning_.footholds()});
}

TrackChanges Desk::Follow(const Question& question, std::span<const Finding> findings) {
  if (last_answer_ && question.view->time < *last_answer_) tracker_ = {};  // A clock was set back.
  tracker_.TakeVigils(question.vigils);
  return tracker_.Update(question.view, findings, question.trails).changes;
}

Time Desk::NoteWatchedUpToFirst() {
  const Parcel& parcel = backlog_[0];
  const int64_t expected = parcel.boot == record_.done.boot ? record_.done.next : 0;
  const bool clock_set_back = record_.sound_since > parcel.time;
  if (parcel.sequence != expected || !record_.sound_since || clock_set_back)
    record_.sound_since = parcel.time;
  const Time start = std::max(parcel.stretch, record_.sound_since.value());
  office_.journal.NoteWatched(record_.name, {.start = start, .end = parcel.time});
  return start;
}

void Desk::Conclude(const Observation& observation) {
  const Parcel& parcel = backlog_[0];
  const Time stretch = NoteWatchedUpToFirst();
  if (last_answer_ && std::chrono::abs(observation.time - *last_answer_) > kLongestBreak &&
      stretch > *last_answer_)
    occupancy_.Clear();
  last_answer_ = observation.time;
  subjects_ = observation.AnySubject() ? tracker_.subject_cells() : Cells();
  unsettled_ = std::ranges::any_of(observation.sightings, [](const Sighting& sighting) {
    return sighting.stance != Stance::kScenery && (sighting.confirmed || sighting.Active());
  });
  tally_.NoteTaught(observation);
  triage_.NoteTaught(observation.time);
  occupancy_.Add(observation, tracker_.Vigils());
  if (!picture_ || std::chrono::abs(parcel.time - picture_->time) > kStatusGrace)
    picture_ = {.time = parcel.time, .jpeg = parcel.jpeg};
  registrar_.NotePicture(parcel.time, parcel.jpeg);
  registrar_.File(chronicle_.Add(observation, {.stretch = stretch,
                                               .source = parcel.source,
                                               .origin = parcel.origin,
                                               .labels = office_.wanted.labels(),
                                               .zones = zones()}));
  record_.resting = chronicle_.Resting();
  Reply reply{.taught = true, .findings = observation.findings};
  reply.findings.resize(std::min(reply.findings.size(), kMostFindings));
  Finish(std::move(reply));
  Describe();
}

void Desk::Decline(std::optional<Triage::Fate> fate) {
  NoteWatchedUpToFirst();
  if (!fate) record_.sound_since.reset();
  if (fate != Triage::Fate::kSkip) tally_.NoteDropped();
  Finish({});
}

void Desk::NoteFailure(std::optional<bool> teacher_passed) {
  if (backlog_.NoteFailure(teacher_passed, office_.clock.Now())) Decline(std::nullopt);
}

void Desk::Finish(Reply reply) {
  reply.boot = backlog_[0].boot;
  reply.sequence = backlog_[0].sequence;
  reached_ = backlog_[0].time;
  busy_at_ = office_.clock.Now();
  // What costs the teacher nothing does not use up the camera's turn.
  backlog_.Finish(reply.taught ? std::optional(office_.clock.Now()) : std::nullopt);
  record_.done = backlog_.done();
  office_.journal.Put(record_);
  if (reply.taught) office_.journal.Flush();
  Send(std::move(reply));
}

void Desk::EditZones(std::optional<std::vector<Zone>> zones) {
  zoning_ = Zoning(zones.value_or(config_zones_), office_.wanted);
  record_.edit.reset();
  if (zones) record_.edit = {.zones = std::move(*zones), .replaced = config_zones_};
  // Tracks and the log hold zones by their numbers.
  tracker_ = {};
  last_answer_.reset();
  occupancy_ = Occupancy(office_.terms, this->zones());
  registrar_.File(chronicle_.Restart());
  office_.journal.Put(record_);
  IssueOrders();
}

std::optional<Glimpse> Desk::LatestPicture() {
  if (online_ && glimpsing_.Due(office_.clock.Now())) Send(WantGlimpse{});
  return picture_;
}

std::string Desk::Trouble() const {
  if (!online_)
    return heard_ == Time{} ? "It has not been heard from."
                            : fmt::format("It was last heard from at {}.", FormatUtc(heard_));
  if (!status_.trouble.empty()) return status_.trouble;
  if (Lag() >= kBehind) return "Its frames are waiting for the teacher, so events will come late.";
  if (std::chrono::abs(skew_) < kMostSkew) return "";
  return fmt::format("Its clock is {:+.0f} s from the hub's, and so are the times of its events.",
                     Seconds(skew_));
}

// Over a narrow link the questions wait at the camera, and the hub's own queue is empty.
int64_t Desk::StillToCome() const {
  const Cursor& done = backlog_.done();
  return done.boot == status_.boot
             ? std::clamp<int64_t>(status_.next_sequence - done.next, 0, status_.waiting)
             : status_.waiting;
}

Time Desk::Lag() const {
  return online_ && backlog_.size() == 0 && StillToCome() > 0
             ? std::max(Time{}, status_.now - reached_.value_or(status_.now))
             : backlog_.Lag(office_.clock.Now());
}

CameraReport Desk::Report() const {
  const Time lag = Lag();
  const auto at_hub = static_cast<int64_t>(backlog_.size());
  const int64_t waiting = std::max(at_hub, StillToCome());
  Census tally = tally_;
  tally.SetWaiting(at_hub, waiting - at_hub);
  return {.name = record_.name,
          .id = id_,
          .source = status_.source,
          .remote = record_.remote,
          .state = state(),
          .trouble = Trouble(),
          .mode = status_.mode,
          .doubt = status_.doubt,
          .gates_trained = gates_trained_,
          .since = since_,
          .first_seen = record_.first_seen,
          .tally = tally,
          .waiting = waiting,
          .lag = lag,
          .behind = lag >= kBehind,
          .events = registrar_.confirmed(),
          .readings = occupancy_.Readings(),
          .readings_known = state() == CameraState::kWatching && lag < kBehind &&
                            record_.sound_since && last_answer_ >= status_.seen.start,
          .zones = zones(),
          .zones_edited = record_.edit.has_value(),
          .wake = status_.wake};
}

Span Desk::Listed() const {
  const Time now = office_.clock.Now();
  return {.start = std::max(record_.first_seen, now - kBlindListed), .end = now};
}

std::vector<Span> Desk::Naps() const { return office_.journal.Naps(record_.name, Listed()); }

std::vector<Span> Desk::Blind() const {
  const Span listed = Listed();
  const Time now = listed.end;
  std::vector<Span> blind = office_.journal.Blind(record_.name, listed);
  if (!IsWorking(state()) || blind.empty() || blind.back().end != now) return blind;
  // Of the last gap, only the part since the camera got its video back or fell asleep can be
  // pending.
  const bool asleep = state() == CameraState::kAsleep && status_.wake;
  const Time pending =
      std::max(blind.back().start, asleep ? status_.wake->nap.start : status_.seen.start);
  if (now - pending > kStatusGrace) return blind;
  blind.back().end = std::min(pending, now);
  if (blind.back().Length() <= Time{}) blind.pop_back();
  return blind;
}

void Desk::Send(DownLetter letter) {
  bus_.Publish({.topic = office_.topics.Down(id_), .payload = Encode(std::move(letter))});
}

}  // namespace eyelid
