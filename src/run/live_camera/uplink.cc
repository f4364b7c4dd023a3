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
constexpr Time kErrorLogInterval = 60s;
// A hub asks for a clip within five minutes of its start, once it has caught up.
constexpr Time kFootageKept = std::chrono::minutes(15);
constexpr int kPreviewSidePx = 640;
constexpr int kPreviewQuantiser = 5;

uintmax_t HalfOfSpool(const LiveCameraConfig& config) {
  return static_cast<uintmax_t>(config.options.spool_mb * 1e6 / 2);
}

}  // namespace

transport::ClientOptions Uplink::ClientOptionsFor(const LiveCameraConfig& config) {
  const transport::Topics topics(config.options.hub);
  const std::string id = IdFromName(config.name);
  return {.client = fmt::format("eyelid.{}.{}", IdFromName(config.options.hub), id),
          .subscriptions = {topics.Down(id), topics.Presence()},
          .will = {.topic = topics.Up(id), .payload = Encode(LastWill{})}};
}

Uplink::Uplink(const LiveCameraConfig& config, transport::Bus& bus, const Clock& clock,
               const Log& log)
    : config_(config),
      bus_(bus),
      clock_(clock),
      log_(log),
      topics_(config.options.hub),
      id_(IdFromName(config.name)),
      folder_(SpoolFolder(config.data_dir, config.options.hub, config.name),
              "give this one another --camera, --hub or --data-dir"),
      spool_(folder_.path(), HalfOfSpool(config)),
      recorder_(folder_.path(), HalfOfSpool(config)),
      status_{.name = config.name,
              .source = config.source.Redacted(),
              .boot = clock.Now().count(),
              .mode = config.camera.gate},
      report_timer_(config.status_interval),
      save_timer_(kSaveInterval),
      behind_at_(clock.Now()),
      error_log_timer_(kErrorLogInterval) {
  RemoveUncommittedFiles(folder_.path());
  if (!std::filesystem::exists(folder_.path() / kGateFile)) return;
  try {
    const std::string bytes = ReadFile(folder_.path() / kGateFile);
    Handle(std::get<PackedGateUpdate>(DecodeDownlink(bytes)));
    status_.gate_checksum = ChecksumOf(bytes);
  } catch (const std::exception&) {
    log_(fmt::format("{}: its saved gate is damaged, so it does without until the hub sends one.",
                     config_.name));
  }
}

Uplink::~Uplink() {
  recorder_.CloseIfIdle(Time{});
  Save(Time::max());
  if (hub_online_) Report(clock_.Now());
}

void Uplink::Send(pipeline::DetectRequest request) {
  PackedRequest packed = Pack(request);
  const std::scoped_lock lock(mutex_);
  packed.origin = origin_;
  packed.continuous_since = status_.seen.start;
  packed.gate_checksum = status_.gate_checksum;
  status_.next_sequence = packed.sequence + 1;
  if (packed.send_decision.reason == pipeline::SendReason::kAudit) ++status_.counts.audits;
  spool_.Add(std::move(packed));
  SendRequests();
}

void Uplink::OnTracked(Time time, const vision::TrackChanges& changes) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::any_of(changes.sightings, &vision::Sighting::ShouldPassGate))
    recorder_.Keep(time);
  for (const vision::Departure& departure : changes.departures)
    recorder_.Keep(departure.when.start);
}

void Uplink::OnStreamStart(Time time, const video::StreamInfo& stream_info, Time max_gap) {
  const std::scoped_lock lock(mutex_);
  status_.seen = {.start = time, .end = time};
  origin_ = stream_info.origin;
  max_gap_ = max_gap;
}

void Uplink::OnFrame(const video::Frame& frame, pipeline::FailOpenReason fail_open,
                     const std::optional<vision::CellScores>& heatmap,
                     const pipeline::AuditCounts& audit) {
  const std::scoped_lock lock(mutex_);
  if (status_.state == CameraState::kAsleep) {
    sleep_period_.end = std::max(sleep_period_.start, frame.time);
  } else if (status_.state != CameraState::kWatching) {
    log_(fmt::format("{}: watching {}.", config_.name, status_.source));
  }
  status_.state = CameraState::kWatching;
  stream_error_.clear();
  status_.seen.end = frame.time;
  status_.fail_open = fail_open;
  ++status_.counts.analysed;
  status_.counts.skipped += audit.skipped;
  status_.counts.base_rate_checks += audit.base_rate_checks;
  latest_frame_ = frame;
  latest_frame_at_ = clock_.Now();
  heatmap_ = heatmap;
}

void Uplink::OnStreamEnd(const std::string& error) {
  const std::scoped_lock lock(mutex_);
  status_.state = error.empty() ? CameraState::kEnded : CameraState::kBlind;
  const std::string sentence = error.empty()
                                   ? "Its file has ended."
                                   : fmt::format("No video from {}: {}.", status_.source, error);
  if (std::exchange(stream_error_, sentence) != sentence)
    log_(fmt::format("{}: {}", config_.name, sentence));
}

void Uplink::OnSleep() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(status_.state, CameraState::kAsleep) == CameraState::kAsleep) return;
  sleep_period_.start = sleep_period_.end = clock_.Now();
  stream_error_.clear();
}

void Uplink::SetWakeReport(addons::WakeReport report) {
  const std::scoped_lock lock(mutex_);
  if (!status_.wake || status_.wake->reason != report.reason) report_timer_.Expire();
  status_.wake = std::move(report);
}

void Uplink::SetClipError(const std::string& error) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(clip_error_, error) != error && !error.empty())
    log_(fmt::format("{}: {}", config_.name, error));
}

void Uplink::Record(const video::Segment::Format& format, video::Segment::Packet packet) {
  const std::scoped_lock lock(mutex_);
  recorder_.Add(format, std::move(packet));
}

void Uplink::Poll() {
  const std::scoped_lock lock(mutex_);
  const Time now = clock_.Now();
  if (const int64_t session = bus_.session(); std::exchange(session_, session) != session)
    hub_online_ = false;
  while (const std::optional<transport::Message> bus_message = bus_.Receive()) Read(*bus_message);

  if (status_.state == CameraState::kWatching && now - latest_frame_at_ > max_gap_) {
    status_.state = CameraState::kBlind;
    stream_error_ = "Its video has stopped.";
  }
  if (status_.state == CameraState::kAsleep) sleep_period_.end = std::max(sleep_period_.start, now);
  const bool wants_old = segment_request_ && now - segment_request_->span.start > kFootageKept / 2;
  if (spool_.size() == 0) answered_at_ = now;
  // This happens when the teacher is down, for example.
  const bool stalled = now - answered_at_ > kFootageKept / 3;
  if (!hub_online_ || spool_.size() > kMaxInFlight || wants_old || stalled) behind_at_ = now;
  if (save_timer_.Due(now)) {
    recorder_.CloseIfIdle(now);
    Save(now - kSpillAfter);
    if (now - behind_at_ > kFootageKept / 3) recorder_.ForgetBefore(now - kFootageKept);
  }
  if (!hub_online_) return;

  status_.error = stream_error_;
  if (status_.error.empty()) status_.error = disk_error_.empty() ? clip_error_ : disk_error_;
  if (status_.error.empty() && status_.wake) status_.error = status_.wake->error;
  const auto key_fields = [](const CameraStatus& status) {
    return std::tie(status.state, status.error, status.fail_open, status.gate_checksum);
  };
  if (report_timer_.Due(now) || key_fields(status_) != key_fields(reported_)) Report(now);
  status_sent_ = true;
  SendRequests();
  if (!segment_request_) return;
  if (std::optional<SegmentResponse> response = recorder_.Find(*segment_request_)) {
    served_ = segment_request_->span;
    segment_request_.reset();
    Publish(std::move(*response));
    segment_resend_timer_.Restart(now);
  }
}

void Uplink::Read(const transport::Message& bus_message) {
  if (bus_message.topic == topics_.Presence()) {
    const bool online = bus_message.payload == transport::kOnlinePayload;
    if (std::exchange(hub_online_, online) && !online)
      log_(fmt::format("{}: the hub is away.", config_.name));
    // The hub may have restarted, and then knows nothing of this camera.
    status_sent_ = false;
    report_timer_.Expire();
    segment_resend_timer_.Expire();
    spool_.Rewind();
    return;
  }
  try {
    DownlinkMessage message = DecodeDownlink(bus_message.payload);
    const bool is_gate_update = std::holds_alternative<PackedGateUpdate>(message);
    std::visit([this](auto& content) { Handle(std::move(content)); }, message);
    if (!is_gate_update) return;
    status_.gate_checksum = ChecksumOf(bus_message.payload);
    unsaved_gate_update_ = bus_message.payload;
  } catch (const std::runtime_error& error) {
    if (error_log_timer_.Due(clock_.Now()))
      log_(fmt::format("{}: ignored a message from the hub: {}.", config_.name, error.what()));
  }
}

void Uplink::Handle(PackedResponse response) {
  spool_.Acknowledge(response.boot, response.sequence);
  answered_at_ = clock_.Now();
  const int64_t age = status_.next_sequence - response.sequence;
  if (response.boot != status_.boot || age < 1 || age > pipeline::kMaxPending) return;
  const auto sequence = static_cast<uint64_t>(response.sequence);
  responses_.emplace(sequence,
                     pipeline::DetectResponse{.id = {.boot = boot(), .sequence = sequence},
                                              .findings = std::move(response.findings),
                                              .failed = !response.answered});
}

// On a slow link, the hub repeats a request while its segment is still on the way.
void Uplink::Handle(const SegmentRequest& request) {
  if (request.span != served_ || segment_resend_timer_.Due(clock_.Now()))
    segment_request_ = request;
}

void Uplink::Handle(PackedGateUpdate packed) {
  pipeline::GateUpdate update = Unpack(std::move(packed));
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
  if (responses_.empty()) return std::nullopt;
  return std::move(responses_.extract(responses_.begin()).mapped());
}

void Uplink::Handle(PreviewRequest /*request*/) {
  if (!latest_frame_.pixels ||
      latest_frame_.time == std::exchange(last_preview_time_, latest_frame_.time))
    return;
  Preview preview{
      .time = latest_frame_.time,
      .jpeg = video::EncodeJpeg(video::ToImage(latest_frame_, kPreviewSidePx), kPreviewQuantiser)};
  if (heatmap_) {
    for (const float heat : *heatmap_) preview.heatmap.push_back(std::lround(heat * UINT8_MAX));
  }
  Publish(std::move(preview));
  report_timer_.Expire();
}

void Uplink::Save(Time before) {
  try {
    spool_.Spill(before, [&](const PackedRequest& packed) {
      if (packed.send_decision.reason != pipeline::SendReason::kAudit) recorder_.Keep(packed.time);
    });
    if (!unsaved_gate_update_.empty()) WriteFile(folder_.path() / kGateFile, unsaved_gate_update_);
    unsaved_gate_update_.clear();
    recorder_.Save();
    disk_error_.clear();
  } catch (const std::system_error& error) {
    const bool first_failure = disk_error_.empty();
    disk_error_ = fmt::format("Its spool cannot be written: {}.", error.code().message());
    if (first_failure) log_(fmt::format("{}: {}", config_.name, disk_error_));
  }
}

void Uplink::Report(Time now) {
  status_.now = now;
  status_.waiting = static_cast<int64_t>(spool_.size());
  status_.in_flight = static_cast<int64_t>(spool_.in_flight());
  status_.counts.dropped = spool_.dropped();
  status_.counts.stream_bytes = stream_bytes_;
  if (status_.wake) status_.wake->last_sleep = sleep_period_;
  reported_ = status_;
  Publish(status_);
}

void Uplink::SendRequests() {
  if (!hub_online_ || !status_sent_) return;
  while (std::optional<PackedRequest> packed = spool_.Next()) {
    packed->sent = clock_.Now();
    Publish(std::move(*packed));
  }
}

void Uplink::Publish(UplinkMessage message) {
  transport::Message bus_message{.topic = topics_.Up(id_)};
  if (const auto* packed = std::get_if<PackedRequest>(&message))
    bus_message.picture = packed->lossless;
  bus_message.payload = Encode(std::move(message));
  status_.counts.sent_bytes += std::ssize(bus_message.topic) + std::ssize(bus_message.payload);
  bus_.Publish(std::move(bus_message));
}

}  // namespace eyelid::run
