#include "run/live_camera/uplink.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "run/live_camera/spool_folders.h"
#include "run/protocol/codec.h"
#include "run/protocol/packing.h"
#include "video/media/jpeg.h"

namespace eyelid::run {
namespace {

constexpr Time kSpillAfter = 2s;
constexpr Time kSaveInterval = 250ms;
constexpr Time kComplaintInterval = 60s;
// A hub asks for a clip within five minutes of its start, once it has caught up.
constexpr Time kFootageKept = std::chrono::minutes(15);
constexpr size_t kMaxAsked = 64;
constexpr int kGlimpseSidePx = 640;
constexpr int kGlimpseQuantiser = 5;

uintmax_t HalfOfSpool(const LiveCameraConfig& plan) {
  return static_cast<uintmax_t>(plan.options.spool_mb * 1e6 / 2);
}

}  // namespace

transport::ClientOptions Uplink::ClientOptionsFor(const LiveCameraConfig& plan) {
  const transport::Topics topics(plan.options.hub);
  const std::string id = IdFromName(plan.name);
  return {.client = fmt::format("eyelid.{}.{}", IdFromName(plan.options.hub), id),
          .subscriptions = {topics.Down(id), topics.Presence()},
          .will = {.topic = topics.Up(id), .payload = Encode(LastWill{})}};
}

Uplink::Uplink(const LiveCameraConfig& plan, transport::Bus& bus, const Clock& clock,
               const Log& log)
    : plan_(plan),
      bus_(bus),
      clock_(clock),
      log_(log),
      topics_(plan.options.hub),
      id_(IdFromName(plan.name)),
      folder_(SpoolFolder(plan.data_dir, plan.options.hub, plan.name),
              "give this one another --camera, --hub or --data-dir"),
      spool_(folder_.path(), HalfOfSpool(plan)),
      recorder_(folder_.path(), HalfOfSpool(plan)),
      status_{.name = plan.name,
              .source = plan.source.Redacted(),
              .boot = clock.Now().count(),
              .mode = plan.camera.gate},
      report_(plan.status_interval),
      save_(kSaveInterval),
      behind_at_(clock.Now()),
      complaint_(kComplaintInterval) {
  RemoveUncommittedFiles(folder_.path());
  if (!std::filesystem::exists(folder_.path() / kGateFile)) return;
  try {
    const std::string bytes = ReadFile(folder_.path() / kGateFile);
    Handle(std::get<PackedGateUpdate>(DecodeDownlink(bytes)));
    status_.gate_checksum = ChecksumOf(bytes);
  } catch (const std::exception&) {
    log_(fmt::format("{}: its saved gate is damaged, so it does without until the hub sends one.",
                     plan_.name));
  }
}

Uplink::~Uplink() {
  recorder_.CloseIfIdle(Time{});
  Save(Time::max());
  if (hub_online_) Report(clock_.Now());
}

void Uplink::Send(pipeline::ToHub message) {
  if (const auto* update = std::get_if<pipeline::TrackUpdate>(&message)) Keep(*update);
  const auto* request = std::get_if<pipeline::DetectRequest>(&message);
  if (request == nullptr) return;
  PackedRequest parcel = Pack(*request);
  const std::scoped_lock lock(mutex_);
  parcel.origin = origin_;
  parcel.continuous_since = status_.seen.start;
  parcel.gate_checksum = status_.gate_checksum;
  status_.next_sequence = parcel.sequence + 1;
  if (parcel.grounds.reason == pipeline::SendReason::kAudit) ++status_.counts.audits;
  asked_[request->id.sequence] = parcel.time;
  if (asked_.size() > kMaxAsked) asked_.erase(asked_.begin());
  spool_.Add(std::move(parcel));
  Dispatch();
}

// The hub tracks for itself, so here an update only says which footage may become a clip.
void Uplink::Keep(const pipeline::TrackUpdate& update) {
  const std::scoped_lock lock(mutex_);
  const auto asked = asked_.find(update.id.sequence);
  if (asked != asked_.end() &&
      std::ranges::any_of(update.changes.sightings, &vision::Sighting::ShouldPassGate))
    recorder_.Keep(asked->second);
  for (const vision::Departure& departure : update.changes.departures)
    recorder_.Keep(departure.when.start);
}

void Uplink::OnStreamStart(Time time, const video::StreamInfo& opening, Time longest_gap) {
  const std::scoped_lock lock(mutex_);
  status_.seen = {.start = time, .end = time};
  origin_ = opening.origin;
  longest_gap_ = longest_gap;
}

void Uplink::OnFrame(const video::Frame& frame, pipeline::FailOpenReason fail_open,
                     const std::optional<vision::CellScores>& heat,
                     const pipeline::AuditCounts& audit) {
  const std::scoped_lock lock(mutex_);
  if (status_.state == CameraState::kAsleep) {
    nap_.end = std::max(nap_.start, frame.time);
  } else if (status_.state != CameraState::kWatching) {
    log_(fmt::format("{}: watching {}.", plan_.name, status_.source));
  }
  status_.state = CameraState::kWatching;
  stream_trouble_.clear();
  status_.seen.end = frame.time;
  status_.fail_open = fail_open;
  ++status_.counts.analysed;
  status_.counts.skipped += audit.skipped;
  status_.counts.usual_checks += audit.usual_checks;
  latest_ = frame;
  latest_at_ = clock_.Now();
  heat_ = heat;
}

void Uplink::OnStreamEnd(const std::string& trouble) {
  const std::scoped_lock lock(mutex_);
  status_.state = trouble.empty() ? CameraState::kEnded : CameraState::kBlind;
  const std::string sentence = trouble.empty()
                                   ? "Its file has ended."
                                   : fmt::format("No video from {}: {}.", status_.source, trouble);
  if (std::exchange(stream_trouble_, sentence) != sentence)
    log_(fmt::format("{}: {}", plan_.name, sentence));
}

void Uplink::OnSleep() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(status_.state, CameraState::kAsleep) == CameraState::kAsleep) return;
  nap_.start = nap_.end = clock_.Now();
  stream_trouble_.clear();
}

void Uplink::SetWakeReport(addons::WakeReport report) {
  const std::scoped_lock lock(mutex_);
  if (!status_.wake || status_.wake->reason != report.reason) report_.Expire();
  status_.wake = std::move(report);
}

void Uplink::SetClipError(const std::string& trouble) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(clip_trouble_, trouble) != trouble && !trouble.empty())
    log_(fmt::format("{}: {}", plan_.name, trouble));
}

void Uplink::Record(const video::Segment::Format& format, video::Segment::Packet piece) {
  const std::scoped_lock lock(mutex_);
  recorder_.Add(format, std::move(piece));
}

void Uplink::Poll() {
  const std::scoped_lock lock(mutex_);
  const Time now = clock_.Now();
  if (const int64_t session = bus_.session(); std::exchange(session_, session) != session)
    hub_online_ = false;
  while (const std::optional<transport::Message> post = bus_.Receive()) Read(*post);

  if (status_.state == CameraState::kWatching && now - latest_at_ > longest_gap_) {
    status_.state = CameraState::kBlind;
    stream_trouble_ = "Its video has stopped.";
  }
  if (status_.state == CameraState::kAsleep) nap_.end = std::max(nap_.start, now);
  const bool wants_old = wanted_footage_ && now - wanted_footage_->span.start > kFootageKept / 2;
  if (spool_.size() == 0) answered_at_ = now;
  const bool stalled = now - answered_at_ > kFootageKept / 3;  // As when the teacher is down.
  if (!hub_online_ || spool_.size() > kMaxInFlight || wants_old || stalled) behind_at_ = now;
  if (save_.Due(now)) {
    recorder_.CloseIfIdle(now);
    Save(now - kSpillAfter);
    if (now - behind_at_ > kFootageKept / 3) recorder_.ForgetBefore(now - kFootageKept);
  }
  if (!hub_online_) return;

  status_.error = stream_trouble_;
  if (status_.error.empty()) status_.error = disk_trouble_.empty() ? clip_trouble_ : disk_trouble_;
  if (status_.error.empty() && status_.wake) status_.error = status_.wake->error;
  const auto gist = [](const CameraStatus& status) {
    return std::tie(status.state, status.error, status.fail_open, status.gate_checksum);
  };
  if (report_.Due(now) || gist(status_) != gist(reported_)) Report(now);
  introduced_ = true;
  Dispatch();
  if (!wanted_footage_) return;
  if (std::optional<SegmentResponse> footage = recorder_.Find(*wanted_footage_)) {
    served_ = wanted_footage_->span;
    wanted_footage_.reset();
    Publish(std::move(*footage));
    serving_again_.Restart(now);
  }
}

void Uplink::Read(const transport::Message& post) {
  if (post.topic == topics_.Presence()) {
    const bool online = post.payload == transport::kOnlinePayload;
    if (std::exchange(hub_online_, online) && !online)
      log_(fmt::format("{}: the hub is away.", plan_.name));
    // It may have started afresh, knowing nothing of this camera.
    introduced_ = false;
    report_.Expire();
    serving_again_.Expire();
    spool_.Rewind();
    return;
  }
  try {
    DownlinkMessage letter = DecodeDownlink(post.payload);
    const bool orders = std::holds_alternative<PackedGateUpdate>(letter);
    std::visit([this](auto& content) { Handle(std::move(content)); }, letter);
    if (!orders) return;
    status_.gate_checksum = ChecksumOf(post.payload);
    unsaved_orders_ = post.payload;
  } catch (const std::runtime_error& error) {
    if (complaint_.Due(clock_.Now()))
      log_(fmt::format("{}: ignored a message from the hub: {}.", plan_.name, error.what()));
  }
}

void Uplink::Handle(PackedResponse reply) {
  spool_.Acknowledge(reply.boot, reply.sequence);
  answered_at_ = clock_.Now();
  if (reply.boot != status_.boot || !asked_.contains(reply.sequence)) return;
  const auto sequence = static_cast<uint64_t>(reply.sequence);
  answers_.emplace(sequence, pipeline::DetectResponse{.id = {.boot = boot(), .sequence = sequence},
                                                      .findings = std::move(reply.findings),
                                                      .failed = !reply.answered});
}

// On a narrow link, a request is repeated while its reel is still on the way.
void Uplink::Handle(const SegmentRequest& want) {
  if (want.span != served_ || serving_again_.Due(clock_.Now())) wanted_footage_ = want;
}

void Uplink::Handle(PackedGateUpdate orders) {
  pipeline::GateUpdate update = Unpack(std::move(orders));
  update.version = ++gate_version_;
  newest_gate_ = std::move(update);
}

bool Uplink::HasGateUpdate() {
  const std::scoped_lock lock(mutex_);
  return gate_version_ > 0;
}

std::optional<pipeline::ToCamera> Uplink::Receive() {
  const std::scoped_lock lock(mutex_);
  if (newest_gate_) return std::exchange(newest_gate_, std::nullopt);
  if (answers_.empty()) return std::nullopt;
  return std::move(answers_.extract(answers_.begin()).mapped());
}

void Uplink::Handle(PreviewRequest /*want*/) {
  if (!latest_.pixels || latest_.time == std::exchange(glimpsed_, latest_.time)) return;
  Preview preview{
      .time = latest_.time,
      .jpeg = video::EncodeJpeg(video::ToImage(latest_, kGlimpseSidePx), kGlimpseQuantiser)};
  if (heat_) {
    for (const float heat : *heat_) preview.heatmap.push_back(std::lround(heat * UINT8_MAX));
  }
  Publish(std::move(preview));
  report_.Expire();
}

void Uplink::Save(Time before) {
  try {
    spool_.Spill(before, [&](const PackedRequest& parcel) {
      if (parcel.grounds.reason != pipeline::SendReason::kAudit) recorder_.Keep(parcel.time);
    });
    if (!unsaved_orders_.empty()) WriteFile(folder_.path() / kGateFile, unsaved_orders_);
    unsaved_orders_.clear();
    recorder_.Save();
    disk_trouble_.clear();
  } catch (const std::system_error& error) {
    const bool news = disk_trouble_.empty();
    disk_trouble_ = fmt::format("Its spool cannot be written: {}.", error.code().message());
    if (news) log_(fmt::format("{}: {}", plan_.name, disk_trouble_));
  }
}

void Uplink::Report(Time now) {
  status_.now = now;
  status_.waiting = static_cast<int64_t>(spool_.size());
  status_.in_flight = static_cast<int64_t>(spool_.in_flight());
  status_.counts.dropped = spool_.dropped();
  status_.counts.stream_bytes = stream_bytes_;
  if (status_.wake) status_.wake->last_sleep = nap_;
  reported_ = status_;
  Publish(status_);
}

void Uplink::Dispatch() {
  if (!hub_online_ || !introduced_) return;
  while (std::optional<PackedRequest> parcel = spool_.Next()) {
    parcel->sent = clock_.Now();
    Publish(std::move(*parcel));
  }
}

void Uplink::Publish(UplinkMessage letter) {
  transport::Message post{.topic = topics_.Up(id_)};
  if (const auto* parcel = std::get_if<PackedRequest>(&letter)) post.picture = parcel->lossless;
  post.payload = Encode(std::move(letter));
  status_.counts.sent_bytes += std::ssize(post.topic) + std::ssize(post.payload);
  bus_.Publish(std::move(post));
}

}  // namespace eyelid::run
