#include "sensor/sensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "media/frame_source.h"

namespace eyelid {
namespace {

constexpr Time kTickInterval = 40ms;
constexpr Time kShortestPause = 500ms;
constexpr Time kLongestPause = 5s;
// A camera with none saved would flood the teacher in the moment before its gate comes.
constexpr Time kLongestWaitForOrders = 2s;
// Cameras lock an account after a few wrong passwords in a short time.
constexpr Time kPauseAfterRefusal = 30s;

CameraOptions AsLive(CameraOptions options) {
  options.live = true;
  return options;
}

}  // namespace

Sensor::Sensor(SensorPlan plan, Bus& bus, Clock& clock, const Log& log, WakeInputs inputs,
               std::unique_ptr<LampHerald> herald)
    : plan_(std::move(plan)),
      clock_(clock),
      courier_(plan_, bus, clock, log),
      camera_(plan_.name, courier_.boot(), AsLive(plan_.camera), courier_),
      herald_(std::move(herald)) {
  if (plan_.wake.Sleeps()) sleeper_.emplace(plan_, std::move(inputs), clock, log);
}

void Sensor::Tick() {
  if (std::optional<WakeReport> report = sleeper_ ? sleeper_->Tick() : std::nullopt)
    courier_.NoteWake(std::move(*report));
  courier_.Tick();
}

void Sensor::Start() {
  threads_.emplace_back([this](const std::stop_token& stop) {
    do Tick();
    while (clock_.Sleep(kTickInterval, stop));
  });
  threads_.emplace_back([this](const std::stop_token& stop) { Watch(stop); });
  if (plan_.clips && plan_.clip_source) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      const Rejoining rejoining{.origin = clock_.Now(), .looped = plan_.options.loop};
      if (!sleeper_) RecordClipSource(stop, {});
      while (sleeper_ && !stop.stop_requested()) {
        sleeper_->WhenAwake(
            stop, [] {},
            [&](const std::stop_token& waking) {
              RecordClipSource(waking, rejoining);
              while (clock_.Sleep(kLongestPause, waking)) continue;  // Its file has ended.
            });
      }
    });
  }
}

void Sensor::Look(const Frame& frame, const Opening& opening) {
  const Time gap = ShortestGap(FromSeconds(1 / std::min(opening.frame_rate, plan_.camera.fps)));
  if (last_look_ && frame.time - *last_look_ > gap) EndStretch();
  if (!last_look_) {
    courier_.BeginStretch(frame.time, opening, gap);
    camera_.BeginClip(plan_.source.Shown());
  }
  last_look_ = frame.time;
  camera_.Poll();
  camera_.Look(frame);
  courier_.NoteFrame(frame, camera_.doubt(), camera_.Heat(), camera_.TakeAudit());
  if (!sleeper_) return;
  sleeper_->NoteFrame(camera_.Testify());
  rejoining_ = {.origin = opening.origin, .looped = plan_.options.loop};
}

void Sensor::EndStretch() {
  if (!std::exchange(last_look_, std::nullopt)) return;
  camera_.Poll();
  camera_.EndClip();
  if (herald_) herald_->LoseSight();
  if (sleeper_) sleeper_->NoteNoVideo(false);
}

void Sensor::Play(const std::stop_token& stop) {
  StreamSinks sinks{
      .on_frame = [&](const Frame& frame, const Opening& opening) { Look(frame, opening); },
      .on_bytes = [&](size_t bytes) { courier_.NoteBytes(bytes); }};
  if (herald_) sinks.on_every_frame = [&](const Frame& frame) { herald_->Read(frame); };
  if (plan_.clips) {
    sinks.on_piece = [&](const Reel::Format& format, Reel::Piece piece) {
      if (!sharp_) courier_.Record(format, std::move(piece));
    };
  }
  PlayLive(plan_.source, plan_.camera.fps, clock_, stop, sinks, rejoining_);
  if (!stop.stop_requested()) rejoining_.reset();
  EndStretch();
}

bool Sensor::Repeat(const std::stop_token& stop, const std::function<void()>& play,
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

bool Sensor::WatchWhileAwake(const std::stop_token& waking) {
  const auto play = [&] {
    if (sleeper_) sleeper_->SwitchPower(true);
    Play(waking);
  };
  return Repeat(waking, play, [&](const std::string& cause) {
    EndStretch();
    if (!sleeper_ || !sleeper_->Booting()) courier_.NoteEnd(cause);
  });
}

// Over and over, while it sleeps.
void Sensor::Sleep() {
  Sleeper& sleeper = sleeper_.value();
  courier_.NoteAsleep();
  sleeper.SwitchPower(false);
  if (camera_.Poll()) sleeper.NoteNoVideo(camera_.Testify().in_view.value_or(false));
}

void Sensor::Watch(const std::stop_token& stop) {
  for (Time waited{}; waited < kLongestWaitForOrders && !courier_.HasOrders();
       waited += kTickInterval)
    clock_.Sleep(kTickInterval, stop);
  bool ended = !sleeper_ && WatchWhileAwake(stop);
  while (sleeper_ && !ended && !stop.stop_requested()) {
    sleeper_->WhenAwake(
        stop, [&] { Sleep(); },
        [&](const std::stop_token& waking) { ended = WatchWhileAwake(waking); });
  }
  if (ended) courier_.NoteEnd("");
  // Nothing would be left to turn it on again.
  if (sleeper_) sleeper_->SwitchPower(true);
}

// While it is away, clips come from the main source.
void Sensor::RecordClipSource(const std::stop_token& stop,
                              const std::optional<Rejoining>& rejoining) {
  const LiveSource& source = plan_.clip_source.value();
  const StreamSinks sinks{.on_piece = [&](const Reel::Format& format, Reel::Piece piece) {
    if (!sharp_ && !piece.key) return;
    if (!sharp_.exchange(true)) courier_.NoteClipTrouble("");
    courier_.Record(format, std::move(piece));
  }};
  Repeat(
      stop, [&] { PlayLive(source, plan_.camera.fps, clock_, stop, sinks, rejoining); },
      [&](const std::string& cause) {
        sharp_ = false;
        if (sleeper_ && sleeper_->Booting()) return;
        courier_.NoteClipTrouble(
            fmt::format("No video from its clip source, {}: {}.", source.Shown(), cause));
      });
  sharp_ = false;
}

}  // namespace eyelid
