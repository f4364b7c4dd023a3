#include "run/lamp_job/lamp_job.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <future>

#include "addons/lamps/lamp_text.h"
#include "base/files.h"
#include "output/report/output_folder.h"
#include "output/report/snapshot.h"
#include "run/lamp_job/proposals.h"
#include "run/live_camera/lamp_publisher.h"
#include "run/scan/inputs.h"
#include "video/media/frame_source.h"
#include "video/media/jpeg.h"
#include "video/media/live_stream.h"
#include "video/media/video_writer.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

constexpr Time kStopCheckInterval = 50ms;
constexpr Time kPauseBeforeRetry = 5s;
// Sampling at this rate takes every frame.
constexpr double kEveryFrameFps = 1e5;

Image Annotated(const video::Frame& frame, const std::vector<addons::Lamp>& lamps,
                const addons::LightOptions& options) {
  constexpr size_t kMaxCaptionBytes = 40;
  // A box stays this long, so that a frame or two without a packet does not make it flicker.
  constexpr Time kMaxBoxAge = 150ms;
  std::vector<output::Caption> captions;
  captions.reserve(lamps.size());
  for (const addons::Lamp& lamp : lamps) {
    if (frame.time - lamp.path.back().time > kMaxBoxAge) continue;
    captions.push_back({lamp.box(), addons::CaptionOf(lamp, options).substr(0, kMaxCaptionBytes),
                        lamp.IsSource() ? vision::Kind::kAnimal : vision::Kind::kOther});
  }
  return output::Annotate(frame, captions);
}

// Returns a stem that is safe in a file's name, and in a line of the folder's manifest.
std::string StemFor(const std::string& name) {
  return IdFromName(fs::path(name).stem().string().substr(0, kMaxNameLength));
}

class LampJob {
 public:
  LampJob(const LampJobOptions& options, const Log& log, const std::function<bool()>& should_stop)
      : options_(options), log_(log), should_stop_(should_stop) {
    progress_.Restart(Clock().Now());
    results_.options = options.light;
    results_.with_profiles = options.profiles;
  }

  LampResults Run() {
    if (options_.IsLive()) {
      ReadLive();
    } else {
      ReadFiles();
    }
    folder_.value().Write("lamps", "json", LampsJson(results_));
    return std::move(results_);
  }

 private:
  output::OutputFolder& OpenFolder(const std::string& inputs) {
    const bool chosen = !options_.out.empty();
    output::OutputFolder& folder = folder_.emplace(
        chosen ? options_.out : "eyelid-light", !chosen,
        fmt::format("light {} {} {} {} {}", inputs, options_.light.row_rate.value_or(0),
                    options_.light.sideways, options_.discover, options_.seconds));
    results_.folder = folder.path();
    return folder;
  }

  void ReadFiles() {
    const Inputs inputs = FindInputs({options_.sources.begin(), options_.sources.end()});
    if (inputs.files.empty()) throw std::invalid_argument("there is no picture or video there");
    results_.root = inputs.root;
    std::string identity;
    for (const Input& input : inputs.files)
      identity += fmt::format("{} {}\n", inputs.PathOf(input).string(), input.bytes);
    output::OutputFolder& folder = OpenFolder(identity);
    for (const Input& input : inputs.files) {
      if (results_.interrupted = should_stop_(); results_.interrupted) break;
      LampResults::File& file = results_.files.emplace_back(input.name, input.failure);
      try {
        if (file.failure.empty()) ReadMedia(inputs.PathOf(input), file, folder);
      } catch (const std::exception& error) {
        file.failure = error.what();
      }
      if (!file.failure.empty()) log_(fmt::format("{}: {}", file.name, file.failure));
      for (const std::string& warning : file.warnings)
        log_(fmt::format("{}: {}", file.name, warning));
    }
  }

  void ReadMedia(const fs::path& path, LampResults::File& file, output::OutputFolder& folder) {
    video::VideoReader video(path);
    const video::MediaInfo info = video.info();
    const auto method = std::ranges::find(LampDetectors(), options_.discover,
                                          &std::pair<std::string, addons::LampDetector>::first);
    addons::LampReader reader(options_.light,
                              {.detect = method->second, .single_picture = info.is_picture});
    const auto store_lamps = [&] {
      file.lamps = reader.All();
      file.size = reader.size();
    };
    std::optional<AtomicFile> annotated_file;
    std::optional<video::VideoWriter> writer;
    std::string annotated_name;
    try {
      video::FrameSource frames(video, kEveryFrameFps, {.end = Time::max()});
      while (const std::optional<video::Frame> frame = frames.Next()) {
        if (results_.interrupted = should_stop_();
            results_.interrupted || Seconds(frame->time) >= options_.seconds)
          break;
        reader.Read(*frame);
        ++file.frames;
        if (progress_.Due(Clock().Now()))
          log_(fmt::format("Reading {}, at {}.", file.name, FormatOffset(frame->time)));
        if (!options_.annotate) continue;
        const Image image = Annotated(*frame, reader.Present(), options_.light);
        if (info.is_picture) {
          file.annotated = folder.Write(StemFor(file.name), "jpg", video::EncodeJpeg(image));
          continue;
        }
        if (!writer) {
          annotated_name = folder.Reserve(StemFor(file.name), "mp4");
          writer.emplace(annotated_file.emplace(folder.path() / annotated_name).path(),
                         video::Size{image.width, image.height}, info.frame_rate);
        }
        writer->Write(image, frame->time);
      }
    } catch (const std::exception&) {
      store_lamps();
      throw;
    }
    store_lamps();
    file.warnings = video.Warnings();
    if (!info.is_picture && info.frame_rate * addons::kSecondsPerByte < 1)
      file.warnings.emplace_back("it has under 20 frames a second, so messages will lack bytes");
    if (file.frames == 0 && !results_.interrupted) file.failure = "none of it decodes";
    if (!writer || !annotated_file) return;
    writer->Finish();
    folder.Commit(*annotated_file);
    file.annotated = annotated_name;
  }

  // Plays the source, and retries after an error if the source has ever given video.
  void Play(const LiveCameraConfig& config, const video::StreamSinks& sinks,
            LampPublisher& publisher, const std::stop_token& stop) {
    Clock clock;
    do {
      try {
        video::PlayLive(config.source, config.camera.fps, clock, stop, sinks);
        return;
      } catch (const std::runtime_error& error) {
        const std::string message =
            fmt::format("no video from {}: {}", config.source.Redacted(), error.what());
        if (results_.files.back().frames == 0) throw std::runtime_error(message);
        log_(message);
        publisher.OnStreamEnd();
      }
    } while (clock.Sleep(kPauseBeforeRetry, stop));
  }

  void ReadLive() {
    if (options_.sources.size() > 1 || options_.discover != LampJobOptions().discover)
      throw std::invalid_argument(
          "a live source, or --mqtt, goes with no other source and no --discover");
    LiveCameraConfig config{.name = options_.camera, .options = options_.camera_options};
    config.SetSource({.source = options_.sources[0], .lamps = options_.light});
    LampPublisher publisher(config, options_.mqtt, log_);
    // The time is part of the folder's identity, so that one live run never replaces another.
    output::OutputFolder& folder = OpenFolder(fmt::format("{}", Clock().Now().count()));
    LampResults::File& file = results_.files.emplace_back(config.source.Redacted());
    video::Frame last;
    std::stop_source stop;
    const video::StreamSinks sinks{
        .on_frame = [](const video::Frame& /*frame*/, const video::StreamInfo& /*info*/) {},
        .on_every_frame =
            [&](const video::Frame& frame) {
              if (file.frames++ == 0) file.origin = frame.time;
              publisher.Read(frame);
              last = frame;
              if (Seconds(frame.time - file.origin) >= options_.seconds) stop.request_stop();
            }};
    std::future<void> playing =
        std::async(std::launch::async, [&] { Play(config, sinks, publisher, stop.get_token()); });
    while (playing.wait_for(kStopCheckInterval) != std::future_status::ready) {
      if (should_stop_()) stop.request_stop();
    }
    playing.get();
    file.lamps = publisher.reader().All();
    file.size = publisher.reader().size();
    if (!options_.annotate || !last.pixels) return;
    file.annotated = folder.Write(
        IdFromName(config.name), "jpg",
        video::EncodeJpeg(Annotated(last, publisher.reader().Present(), options_.light)));
  }

  const LampJobOptions& options_;
  const Log& log_;
  const std::function<bool()>& should_stop_;
  std::optional<output::OutputFolder> folder_;
  LampResults results_;
  IntervalTimer progress_{10s};
};

}  // namespace

bool LampJobOptions::IsLive() const {
  return !mqtt.url.empty() || std::ranges::any_of(sources, [](const std::string& source) {
    // A URL without its scheme counts as live, so that it is refused without showing its password.
    std::error_code absent;
    const bool mistyped = source.find(':') < source.rfind('@') &&
                          source.find('@') != std::string::npos && !fs::exists(source, absent);
    return IsUrl(source) || mistyped || video::LiveSource{.path = source}.IsDevice();
  });
}

LampResults ReadLamps(const LampJobOptions& options, const Log& log,
                      const std::function<bool()>& should_stop) {
  options.light.Validate();
  if (!(options.seconds > 0))
    throw std::invalid_argument(
        fmt::format("--seconds is {}; it must be above 0", options.seconds));
  return LampJob(options, log, should_stop).Run();
}

}  // namespace eyelid::run
