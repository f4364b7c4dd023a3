#include "run/live_camera/live_camera.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "video/media/frame_source.h"

namespace eyelid::run {
namespace {

constexpr Time kPollInterval = 40ms;
constexpr Time kMinPause = 500ms;
constexpr Time kMaxPause = 5s;
// Without this wait, a camera with no saved gate would flood the teacher until its gate arrives.
constexpr Time kMaxWaitForGate = 2s;
// Cameras lock an account after a few wrong passwords in a short time.
constexpr Time kPauseAfterRefusal = 30s;

pipeline::CameraOptions AsLive(pipeline::CameraOptions options) {
  options.live = true;
  return options;
}

}  // namespace

LiveCamera::LiveCamera(LiveCameraConfig config, transport::Bus& bus, Clock& clock, const Log& log,
                       WakeInputs inputs, std::unique_ptr<LampPublisher> publisher)
    : config_(std::move(config)),
      clock_(clock),
      uplink_(config_, bus, clock, log),
      camera_(uplink_.boot(), AsLive(config_.camera), uplink_),
      lamp_publisher_(std::move(publisher)) {
  if (config_.wake.Sleeps()) sleep_manager_.emplace(config_, std::move(inputs), clock, log);
}

void LiveCamera::Poll() {
  if (std::optional<addons::WakeReport> report =
          sleep_manager_ ? sleep_manager_->Poll() : std::nullopt)
    uplink_.SetWakeReport(std::move(*report));
  uplink_.Poll();
}

void LiveCamera::Start() {
  threads_.emplace_back([this](const std::stop_token& stop) {
    do Poll();
    while (clock_.Sleep(kPollInterval, stop));
  });
  threads_.emplace_back([this](const std::stop_token& stop) { Watch(stop); });
  if (config_.clips && config_.clip_source) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      const video::FilePlayback playback{.origin = clock_.Now(), .looped = config_.options.loop};
      if (!sleep_manager_) RecordClipSource(stop, {});
      while (sleep_manager_ && !stop.stop_requested()) {
        sleep_manager_->WhenAwake(
            stop, [] {},
            [&](const std::stop_token& wake_token) {
              RecordClipSource(wake_token, playback);
              while (clock_.Sleep(kMaxPause, wake_token)) continue;  // The file has ended.
            });
      }
    });
  }
}

void LiveCamera::ProcessFrame(const video::Frame& frame, const video::StreamInfo& stream_info) {
  const Time gap =
      video::MinGap(FromSeconds(1 / std::min(stream_info.frame_rate, config_.camera.fps)));
  if (last_frame_time_ && frame.time - *last_frame_time_ > gap) OnStreamEnd();
  if (!last_frame_time_) {
    uplink_.OnStreamStart(frame.time, stream_info, gap);
    camera_.BeginClip(config_.source.Redacted());
  }
  last_frame_time_ = frame.time;
  camera_.Poll();
  camera_.ProcessFrame(frame);
  uplink_.OnFrame(frame, camera_.fail_open(), camera_.Heatmap(), camera_.TakeAudit());
  if (!sleep_manager_) return;
  sleep_manager_->OnFrame(camera_.Presence());
  playback_ = {.origin = stream_info.origin, .looped = config_.options.loop};
}

void LiveCamera::OnStreamEnd() {
  if (!std::exchange(last_frame_time_, std::nullopt)) return;
  camera_.Poll();
  camera_.EndClip();
  if (lamp_publisher_) lamp_publisher_->OnStreamEnd();
  if (sleep_manager_) sleep_manager_->OnNoVideo(false);
}

void LiveCamera::Play(const std::stop_token& stop) {
  video::StreamSinks sinks{
      .on_frame = [&](const video::Frame& frame,
                      const video::StreamInfo& stream_info) { ProcessFrame(frame, stream_info); },
      .on_bytes = [&](size_t bytes) { uplink_.AddStreamBytes(bytes); }};
  if (lamp_publisher_)
    sinks.on_every_frame = [&](const video::Frame& frame) { lamp_publisher_->Read(frame); };
  if (config_.clips) {
    sinks.on_packet = [&](const video::Segment::Format& format, video::Segment::Packet packet) {
      if (!using_clip_source_) uplink_.Record(format, std::move(packet));
    };
  }
  video::PlayLive(config_.source, config_.camera.fps, clock_, stop, sinks, playback_);
  if (!stop.stop_requested()) playback_.reset();
  OnStreamEnd();
}

bool LiveCamera::PlayWithRetries(const std::stop_token& stop, const std::function<void()>& play,
                                 const std::function<void(const std::string&)>& on_error) {
  for (Time pause = kMinPause; !stop.stop_requested(); pause = std::min(2 * pause, kMaxPause)) {
    const Time start = clock_.Now();
    try {
      play();
      if (!config_.options.loop) return !stop.stop_requested();
      clock_.Sleep(kPollInterval, stop);
    } catch (const std::exception& error) {
      const std::string_view cause = error.what();
      const bool refused = cause.find("401") != std::string_view::npos;
      on_error(refused ? "it refuses the user or the password" : error.what());
      if (clock_.Now() - start > kMaxPause) pause = kMinPause;
      clock_.Sleep(refused ? kPauseAfterRefusal : pause, stop);
    }
  }
  return false;
}

bool LiveCamera::WatchWhileAwake(const std::stop_token& wake_token) {
  const auto play = [&] {
    if (sleep_manager_) sleep_manager_->SwitchPower(true);
    Play(wake_token);
  };
  return PlayWithRetries(wake_token, play, [&](const std::string& cause) {
    OnStreamEnd();
    if (!sleep_manager_ || !sleep_manager_->Booting()) uplink_.OnStreamEnd(cause);
  });
}

// This is called repeatedly while the camera sleeps.
void LiveCamera::PollWhileAsleep() {
  SleepManager& sleep_manager = sleep_manager_.value();
  uplink_.OnSleep();
  sleep_manager.SwitchPower(false);
  if (camera_.Poll()) sleep_manager.OnNoVideo(camera_.Presence().in_view.value_or(false));
}

void LiveCamera::Watch(const std::stop_token& stop) {
  for (Time waited{}; waited < kMaxWaitForGate && !uplink_.HasGateUpdate(); waited += kPollInterval)
    clock_.Sleep(kPollInterval, stop);
  bool ended = !sleep_manager_ && WatchWhileAwake(stop);
  while (sleep_manager_ && !ended && !stop.stop_requested()) {
    sleep_manager_->WhenAwake(
        stop, [&] { PollWhileAsleep(); },
        [&](const std::stop_token& wake_token) { ended = WatchWhileAwake(wake_token); });
  }
  if (ended) uplink_.OnStreamEnd("");
  // The camera is left powered, since nothing would remain to turn it on again.
  if (sleep_manager_) sleep_manager_->SwitchPower(true);
}

// While the clip source is down, clips come from the main source.
void LiveCamera::RecordClipSource(const std::stop_token& stop,
                                  const std::optional<video::FilePlayback>& playback) {
  const video::LiveSource& source = config_.clip_source.value();
  const video::StreamSinks sinks{
      .on_packet = [&](const video::Segment::Format& format, video::Segment::Packet packet) {
        if (!using_clip_source_ && !packet.key) return;
        if (!using_clip_source_.exchange(true)) uplink_.SetClipError("");
        uplink_.Record(format, std::move(packet));
      }};
  PlayWithRetries(
      stop, [&] { video::PlayLive(source, config_.camera.fps, clock_, stop, sinks, playback); },
      [&](const std::string& cause) {
        using_clip_source_ = false;
        if (sleep_manager_ && sleep_manager_->Booting()) return;
        uplink_.SetClipError(
            fmt::format("No video from its clip source, {}: {}.", source.Redacted(), cause));
      });
  using_clip_source_ = false;
}

}  // namespace eyelid::run
