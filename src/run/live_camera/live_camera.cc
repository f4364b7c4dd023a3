#include "run/live_camera/live_camera.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "video/media/frame_source.h"

namespace eyelid::run {
namespace {

constexpr Time kTickInterval = 40ms;
constexpr Time kShortestPause = 500ms;
constexpr Time kLongestPause = 5s;
// A camera with none saved would flood the teacher in the moment before its gate comes.
constexpr Time kLongestWaitForOrders = 2s;
// Cameras lock an account after a few wrong passwords in a short time.
constexpr Time kPauseAfterRefusal = 30s;

pipeline::CameraOptions AsLive(pipeline::CameraOptions options) {
  options.live = true;
  return options;
}

}  // namespace

LiveCamera::LiveCamera(LiveCameraConfig plan, transport::Bus& bus, Clock& clock, const Log& log,
                       WakeInputs inputs, std::unique_ptr<LampPublisher> publisher)
    : plan_(std::move(plan)),
      clock_(clock),
      uplink_(plan_, bus, clock, log),
      camera_(plan_.name, uplink_.boot(), AsLive(plan_.camera), uplink_),
      lamp_publisher_(std::move(publisher)) {
  if (plan_.wake.Sleeps()) sleep_manager_.emplace(plan_, std::move(inputs), clock, log);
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
    while (clock_.Sleep(kTickInterval, stop));
  });
  threads_.emplace_back([this](const std::stop_token& stop) { Watch(stop); });
  if (plan_.clips && plan_.clip_source) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      const video::FilePlayback rejoining{.origin = clock_.Now(), .looped = plan_.options.loop};
      if (!sleep_manager_) RecordClipSource(stop, {});
      while (sleep_manager_ && !stop.stop_requested()) {
        sleep_manager_->WhenAwake(
            stop, [] {},
            [&](const std::stop_token& waking) {
              RecordClipSource(waking, rejoining);
              while (clock_.Sleep(kLongestPause, waking)) continue;  // Its file has ended.
            });
      }
    });
  }
}

void LiveCamera::ProcessFrame(const video::Frame& frame, const video::StreamInfo& opening) {
  const Time gap =
      video::ShortestGap(FromSeconds(1 / std::min(opening.frame_rate, plan_.camera.fps)));
  if (last_look_ && frame.time - *last_look_ > gap) OnStreamEnd();
  if (!last_look_) {
    uplink_.OnStreamStart(frame.time, opening, gap);
    camera_.BeginClip(plan_.source.Redacted());
  }
  last_look_ = frame.time;
  camera_.Poll();
  camera_.ProcessFrame(frame);
  uplink_.OnFrame(frame, camera_.fail_open(), camera_.Heatmap(), camera_.TakeAudit());
  if (!sleep_manager_) return;
  sleep_manager_->OnFrame(camera_.Presence());
  rejoining_ = {.origin = opening.origin, .looped = plan_.options.loop};
}

void LiveCamera::OnStreamEnd() {
  if (!std::exchange(last_look_, std::nullopt)) return;
  camera_.Poll();
  camera_.EndClip();
  if (lamp_publisher_) lamp_publisher_->OnStreamEnd();
  if (sleep_manager_) sleep_manager_->OnNoVideo(false);
}

void LiveCamera::Play(const std::stop_token& stop) {
  video::StreamSinks sinks{
      .on_frame = [&](const video::Frame& frame,
                      const video::StreamInfo& opening) { ProcessFrame(frame, opening); },
      .on_bytes = [&](size_t bytes) { uplink_.AddStreamBytes(bytes); }};
  if (lamp_publisher_)
    sinks.on_every_frame = [&](const video::Frame& frame) { lamp_publisher_->Read(frame); };
  if (plan_.clips) {
    sinks.on_packet = [&](const video::Segment::Format& format, video::Segment::Packet piece) {
      if (!sharp_) uplink_.Record(format, std::move(piece));
    };
  }
  video::PlayLive(plan_.source, plan_.camera.fps, clock_, stop, sinks, rejoining_);
  if (!stop.stop_requested()) rejoining_.reset();
  OnStreamEnd();
}

bool LiveCamera::Repeat(const std::stop_token& stop, const std::function<void()>& play,
                        const std::function<void(const std::string&)>& on_trouble) {
  for (Time pause = kShortestPause; !stop.stop_requested();
       pause = std::min(2 * pause, kLongestPause)) {
    const Time start = clock_.Now();
    try {
      play();
      if (!plan_.options.loop) return !stop.stop_requested();
      clock_.Sleep(kTickInterval, stop);
    } catch (const std::exception& error) {
      const std::string_view cause = error.what();
      const bool refused = cause.find("401") != std::string_view::npos;
      on_trouble(refused ? "it refuses the user or the password" : error.what());
      if (clock_.Now() - start > kLongestPause) pause = kShortestPause;
      clock_.Sleep(refused ? kPauseAfterRefusal : pause, stop);
    }
  }
  return false;
}

bool LiveCamera::WatchWhileAwake(const std::stop_token& waking) {
  const auto play = [&] {
    if (sleep_manager_) sleep_manager_->SwitchPower(true);
    Play(waking);
  };
  return Repeat(waking, play, [&](const std::string& cause) {
    OnStreamEnd();
    if (!sleep_manager_ || !sleep_manager_->Booting()) uplink_.OnStreamEnd(cause);
  });
}

// Over and over, while it sleeps.
void LiveCamera::Sleep() {
  SleepManager& sleeper = sleep_manager_.value();
  uplink_.OnSleep();
  sleeper.SwitchPower(false);
  if (camera_.Poll()) sleeper.OnNoVideo(camera_.Presence().in_view.value_or(false));
}

void LiveCamera::Watch(const std::stop_token& stop) {
  for (Time waited{}; waited < kLongestWaitForOrders && !uplink_.HasGateUpdate();
       waited += kTickInterval)
    clock_.Sleep(kTickInterval, stop);
  bool ended = !sleep_manager_ && WatchWhileAwake(stop);
  while (sleep_manager_ && !ended && !stop.stop_requested()) {
    sleep_manager_->WhenAwake(
        stop, [&] { Sleep(); },
        [&](const std::stop_token& waking) { ended = WatchWhileAwake(waking); });
  }
  if (ended) uplink_.OnStreamEnd("");
  // Nothing would be left to turn it on again.
  if (sleep_manager_) sleep_manager_->SwitchPower(true);
}

// While it is away, clips come from the main source.
void LiveCamera::RecordClipSource(const std::stop_token& stop,
                                  const std::optional<video::FilePlayback>& rejoining) {
  const video::LiveSource& source = plan_.clip_source.value();
  const video::StreamSinks sinks{
      .on_packet = [&](const video::Segment::Format& format, video::Segment::Packet piece) {
        if (!sharp_ && !piece.key) return;
        if (!sharp_.exchange(true)) uplink_.SetClipError("");
        uplink_.Record(format, std::move(piece));
      }};
  Repeat(
      stop, [&] { video::PlayLive(source, plan_.camera.fps, clock_, stop, sinks, rejoining); },
      [&](const std::string& cause) {
        sharp_ = false;
        if (sleep_manager_ && sleep_manager_->Booting()) return;
        uplink_.SetClipError(
            fmt::format("No video from its clip source, {}: {}.", source.Redacted(), cause));
      });
  sharp_ = false;
}

}  // namespace eyelid::run
