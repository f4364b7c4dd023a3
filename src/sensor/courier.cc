#include "sensor/courier.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "media/jpeg.h"
#include "sensor/spool_folders.h"
#include "wire/codec.h"
#include "wire/packing.h"

namespace eyelid {
namespace {

constexpr Time kSpillAfter = 2s;
constexpr Time kSaveInterval = 250ms;
constexpr Time kComplaintInterval = 60s;
// A hub asks for a clip within five minutes of its start, once it has caught up.
constexpr Time kFootageKept = std::chrono::minutes(15);
constexpr size_t kMostAsked = 64;
constexpr int kGlimpseSidePx = 640;
constexpr int kGlimpseQuantiser = 5;

uintmax_t HalfOfSpool(const SensorPlan& plan) {
  return static_cast<uintmax_t>(plan.options.spool_mb * 1e6 / 2);
}

}  // namespace

Membership Courier::MembershipOf(const SensorPlan& plan) {
  const Topics topics(plan.options.hub);
  const std::string id = IdOf(plan.name);
  return {.client = fmt::format("eyelid.{}.{}", IdOf(plan.options.hub), id),
          .subscriptions = {topics.Down(id), topics.Presence()},
          .will = {.topic = topics.Up(id), .payload = Encode(Farewell{})}};
}

Courier::Courier(const SensorPlan& plan, Bus& bus, const Clock& clock, const Log& log)
    : plan_(plan),
      bus_(bus),
      clock_(clock),
      log_(log),
      topics_(plan.options.hub),
      id_(IdOf(plan.name)),
      folder_(SpoolFolder(plan.data_dir, plan.options.hub, plan.name),
              "give this one another --camera, --hub or --data-dir"),
      spool_(folder_.path(), HalfOfSpool(plan)),
      recorder_(folder_.path(), HalfOfSpool(plan)),
      status_{.name = plan.name,
              .source = plan.source.Shown(),
              .boot = clock.Now().count(),
              .mode = plan.camera.gate},
      report_(plan.status_interval),
      save_(kSaveInterval),
      behind_at_(clock.Now()),
      complaint_(kComplaintInterval) {
  RemovePendingFiles(folder_.path());
  if (!std::filesystem::exists(folder_.path() / kOrdersFile)) return;
  try {
    const std::string bytes = ReadFile(folder_.path() / kOrdersFile);
    Handle(std::get<Orders>(DecodeDown(bytes)));
    status_.orders = ChecksumOf(bytes);
  } catch (const std::exception&) {
    log_(fmt::format("{}: its saved gate is damaged, so it does without until the hub sends one.",
                     plan_.name));
  }
}

Courier::~Courier() {
  recorder_.CloseIfIdle(Time{});
  Save(Time::max());
  if (hub_online_) Report(clock_.Now());
}

void Courier::Send(ToHub message) {
  if (const auto* update = std::get_if<TrackUpdate>(&message)) Keep(*update);
  const auto* question = std::get_if<Question>(&message);
  if (question == nullptr) return;
  Parcel parcel = Pack(*question);
  const std::scoped_lock lock(mutex_);
  parcel.origin = origin_;
  parcel.stretch = status_.seen.start;
  parcel.orders = status_.orders;
  status_.next_sequence = parcel.sequence + 1;
  if (parcel.grounds.reason == Reason::kAudit) ++status_.counts.audits;
  asked_[question->id.sequence] = parcel.time;
  if (asked_.size() > kMostAsked) asked_.erase(asked_.begin());
  spool_.Add(std::move(parcel));
  Dispatch();
}

// The hub tracks for itself, so here an update only says which footage may become a clip.
void Courier::Keep(const TrackUpdate& update) {
  const std::scoped_lock lock(mutex_);
  const auto asked = asked_.find(update.id.sequence);
  if (asked != asked_.end() && std::ranges::any_of(update.changes.sightings, &Sighting::IsNews))
    recorder_.Keep(asked->second);
  for (const Departure& departure : update.changes.departures) recorder_.Keep(departure.when.start);
}

void Courier::BeginStretch(Time time, const Opening& opening, Time longest_gap) {
  const std::scoped_lock lock(mutex_);
  status_.seen = {.start = time, .end = time};
  origin_ = opening.origin;
  longest_gap_ = longest_gap;
}

void Courier::NoteFrame(const Frame& frame, Doubt doubt, const std::optional<CellScores>& heat,
                        const Audit& audit) {
  const std::scoped_lock lock(mutex_);
  if (status_.state == CameraState::kAsleep) {
    nap_.end = std::max(nap_.start, frame.time);
  } else if (status_.state != CameraState::kWatching) {
    log_(fmt::format("{}: watching {}.", plan_.name, status_.source));
  }
  status_.state = CameraState::kWatching;
  stream_trouble_.clear();
  status_.seen.end = frame.time;
  status_.doubt = doubt;
  ++status_.counts.analysed;
  status_.counts.skipped += audit.skipped;
  status_.counts.usual_checks += audit.usual_checks;
  latest_ = frame;
  latest_at_ = clock_.Now();
  heat_ = heat;
}

void Courier::NoteEnd(const std::string& trouble) {
  const std::scoped_lock lock(mutex_);
  status_.state = trouble.empty() ? CameraState::kEnded : CameraState::kBlind;
  const std::string sentence = trouble.empty()
                                   ? "Its file has ended."
                                   : fmt::format("No video from {}: {}.", status_.source, trouble);
  if (std::exchange(stream_trouble_, sentence) != sentence)
    log_(fmt::format("{}: {}", plan_.name, sentence));
}

void Courier::NoteAsleep() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(status_.state, CameraState::kAsleep) == CameraState::kAsleep) return;
  nap_.start = nap_.end = clock_.Now();
  stream_trouble_.clear();
}

void Courier::NoteWake(WakeReport report) {
  const std::scoped_lock lock(mutex_);
  if (!status_.wake || status_.wake->why != report.why) report_.MakeDue();
  status_.wake = std::move(report);
}

void Courier::NoteClipTrouble(const std::string& trouble) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(clip_trouble_, trouble) != trouble && !trouble.empty())
    log_(fmt::format("{}: {}", plan_.name, trouble));
}

void Courier::Record(const Reel::Format& format, Reel::Piece piece) {
  const std::scoped_lock lock(mutex_);
  recorder_.Add(format, std::move(piece));
}

void Courier::Tick() {
  const std::scoped_lock lock(mutex_);
  const Time now = clock_.Now();
  if (const int64_t session = bus_.session(); std::exchange(session_, session) != session)
    hub_online_ = false;
  while (const std::optional<Post> post = bus_.Receive()) Read(*post);

  if (status_.state == CameraState::kWatching && now - latest_at_ > longest_gap_) {
    status_.state = CameraState::kBlind;
    stream_trouble_ = "Its video has stopped.";
  }
  if (status_.state == CameraState::kAsleep) nap_.end = std::max(nap_.start, now);
  const bool wants_old = wanted_footage_ && now - wanted_footage_->span.start > kFootageKept / 2;
  if (spool_.size() == 0) answered_at_ = now;
  const bool stalled = now - answered_at_ > kFootageKept / 3;  // As when the teacher is down.
  if (!hub_online_ || spool_.size() > kWindow || wants_old || stalled) behind_at_ = now;
  if (save_.Due(now)) {
    recorder_.CloseIfIdle(now);
    Save(now - kSpillAfter);
    if (now - behind_at_ > kFootageKept / 3) recorder_.ForgetBefore(now - kFootageKept);
  }
  if (!hub_online_) return;

  status_.trouble = stream_trouble_;
  if (status_.trouble.empty())
    status_.trouble = disk_trouble_.empty() ? clip_trouble_ : disk_trouble_;
  if (status_.trouble.empty() && status_.wake) status_.trouble = status_.wake->trouble;
  const auto gist = [](const Status& status) {
    return std::tie(status.state, status.trouble, status.doubt, status.orders);
  };
  if (report_.Due(now) || gist(status_) != gist(reported_)) Report(now);
  introduced_ = true;
  Dispatch();
  if (!wanted_footage_) return;
  if (std::optional<Footage> footage = recorder_.Find(*wanted_footage_)) {
    served_ = wanted_footage_->span;
    wanted_footage_.reset();
    Publish(std::move(*footage));
    serving_again_.Restart(now);
  }
}

void Courier::Read(const Post& post) {
  if (post.topic == topics_.Presence()) {
    const bool online = post.payload == kPresent;
    if (std::exchange(hub_online_, online) && !online)
      log_(fmt::format("{}: the hub is away.", plan_.name));
    // It may have started afresh, knowing nothing of this camera.
    introduced_ = false;
    report_.MakeDue();
    serving_again_.MakeDue();
    spool_.Rewind();
    return;
  }
  try {
    DownLetter letter = DecodeDown(post.payload);
    const bool orders = std::holds_alternative<Orders>(letter);
    std::visit([this](auto& content) { Handle(std::move(content)); }, letter);
    if (!orders) return;
    status_.orders = ChecksumOf(post.payload);
    unsaved_orders_ = post.payload;
  } catch (const std::runtime_error& error) {
    if (complaint_.Due(clock_.Now()))
      log_(fmt::format("{}: ignored a message from the hub: {}.", plan_.name, error.what()));
  }
}

void Courier::Handle(Reply reply) {
  spool_.Settle(reply.boot, reply.sequence);
  answered_at_ = clock_.Now();
  if (reply.boot != status_.boot || !asked_.contains(reply.sequence)) return;
  const auto sequence = static_cast<uint64_t>(reply.sequence);
  answers_.emplace(sequence, Answer{.id = {.boot = boot(), .sequence = sequence},
                                    .findings = std::move(reply.findings),
                                    .failed = !reply.taught});
}

// On a narrow link, a request is repeated while its reel is still on the way.
void Courier::Handle(const WantFootage& want) {
  if (want.span != served_ || serving_again_.Due(clock_.Now())) wanted_footage_ = want;
}

void Courier::Handle(Orders orders) {
  GateUpdate update = Unpack(std::move(orders));
  update.version = ++gate_version_;
  newest_gate_ = std::move(update);
}

bool Courier::HasOrders() {
  const std::scoped_lock lock(mutex_);
  return gate_version_ > 0;
}

std::optional<ToCamera> Courier::Receive() {
  const std::scoped_lock lock(mutex_);
  if (newest_gate_) return std::exchange(newest_gate_, std::nullopt);
  if (answers_.empty()) return std::nullopt;
  return std::move(answers_.extract(answers_.begin()).mapped());
}

void Courier::Handle(WantGlimpse /*want*/) {
  if (!latest_.pixels || latest_.time == std::exchange(glimpsed_, latest_.time)) return;
  Glimpse glimpse{.time = latest_.time,
                  .jpeg = EncodeJpeg(ToImage(latest_, kGlimpseSidePx), kGlimpseQuantiser)};
  if (heat_) {
    for (const float heat : *heat_) glimpse.heat.push_back(std::lround(heat * UINT8_MAX));
  }
  Publish(std::move(glimpse));
  report_.MakeDue();
}

void Courier::Save(Time before) {
  try {
    spool_.Spill(before, [&](const Parcel& parcel) {
      if (parcel.grounds.reason != Reason::kAudit) recorder_.Keep(parcel.time);
    });
    if (!unsaved_orders_.empty()) WriteFile(folder_.path() / kOrdersFile, unsaved_orders_);
    unsaved_orders_.clear();
    recorder_.Save();
    disk_trouble_.clear();
  } catch (const std::system_error& error) {
    const bool news = disk_trouble_.empty();
    disk_trouble_ = fmt::format("Its spool cannot be written: {}.", error.code().message());
    if (news) log_(fmt::format("{}: {}", plan_.name, disk_trouble_));
  }
}

void Courier::Report(Time now) {
  status_.now = now;
  status_.waiting = static_cast<int64_t>(spool_.size());
  status_.in_flight = static_cast<int64_t>(spool_.in_flight());
  status_.counts.dropped = spool_.dropped();
  status_.counts.stream_bytes = stream_bytes_;
  if (status_.wake) status_.wake->nap = nap_;
  reported_ = status_;
  Publish(status_);
}

void Courier::Dispatch() {
  if (!hub_online_ || !introduced_) return;
  while (std::optional<Parcel> parcel = spool_.Next()) {
    parcel->sent = clock_.Now();
    Publish(std::move(*parcel));
  }
}

void Courier::Publish(UpLetter letter) {
  Post post{.topic = topics_.Up(id_)};
  if (const auto* parcel = std::get_if<Parcel>(&letter)) post.picture = parcel->exact;
  post.payload = Encode(std::move(letter));
  status_.counts.sent_bytes += std::ssize(post.topic) + std::ssize(post.payload);
  bus_.Publish(std::move(post));
}

}  // namespace eyelid
