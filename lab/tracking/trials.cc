#include "lab/tracking/trials.h"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "base/matching.h"

namespace eyelid::lab {
namespace {

// Returns the processor time that `work` takes on this thread, so other load does not count.
template <typename Work>
double CpuMs(Work work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  work();
  return now() - start;
}

Box Padded(const Box& box, const Plane& picture) {
  const float across = kPaddingPx / static_cast<float>(picture.width);
  const float down = kPaddingPx / static_cast<float>(picture.height);
  return {box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down};
}

vision::Margins GapsInPixels(const Box& outer, const Box& inner, const Plane& picture) {
  const auto [top, bottom, left, right] = vision::MarginsBetween(outer, inner);
  return {top * picture.height, bottom * picture.height, left * picture.width,
          right * picture.width};
}

std::optional<Box> Discovered(const Plane& picture, const Box& truth) {
  for (const addons::LampCandidate& candidate :
       addons::DetectStripedLamps(picture, addons::LightOptions().RowRate())) {
    if (Iou(candidate.box, truth) >= kHitOverlap) return candidate.box;
  }
  return std::nullopt;
}

void ScorePicture(const std::vector<addons::Lamp>& lamps, const LampPicture& sample,
                  double row_rate, DiscoveryScore& score) {
  score.sources +=
      static_cast<int>(std::ranges::count_if(sample.lamps, &LampPicture::Truth::modulated));
  const auto matches =
      MatchGreedily(lamps.size(), sample.lamps.size(), [&](size_t lamp, size_t truth) {
        const float overlap = Iou(lamps[lamp].box(), sample.lamps[truth].box);
        return overlap >= kHitOverlap ? std::optional(-overlap) : std::nullopt;
      });
  for (size_t i = 0; i < lamps.size(); ++i) {
    const std::optional<size_t>& match = matches[i];
    if (!match || !sample.lamps[*match].modulated) {
      ++score.false_boxes;
      score.steady_taken += match ? 1 : 0;
      continue;
    }
    ++score.found;
    const double hz = row_rate / lamps[i].period_rows.value_or(INFINITY);
    if (sample.lamps[*match].hz > 0)
      score.worst_error_hz = std::max(score.worst_error_hz, std::abs(hz - sample.lamps[*match].hz));
  }
}

}  // namespace

DiscoveryScore ScoreDiscovery(const addons::LampDetector& discover,
                              std::span<const LampPicture> pictures, double row_rate) {
  DiscoveryScore score;
  const auto timed = [&](const Plane& picture, double rate) {
    std::vector<addons::LampCandidate> candidates;
    score.ms +=
        CpuMs([&] { candidates = discover(picture, rate); }) / static_cast<double>(pictures.size());
    return candidates;
  };
  for (const LampPicture& sample : pictures) {
    addons::LampReader reader({.row_rate = row_rate}, {.detect = timed, .single_picture = true});
    reader.Read(video::MakeFrame(sample.picture));
    std::vector<addons::Lamp> lamps = reader.All();
    std::erase_if(lamps, [](const addons::Lamp& lamp) { return !lamp.IsSource(); });
    ScorePicture(lamps, sample, row_rate, score);
  }
  return score;
}

DetectAndTrackScore ScoreDetectAndTrack(const vision::TrackerFactory& factory,
                                        const TrackClip& clip, bool detect_if_degraded) {
  constexpr int64_t kFramesToDeadline = 10;
  const double share = 1 / static_cast<double>(clip.frames.size());
  DetectAndTrackScore score;
  vision::DetectAndTrack tracking(factory);
  Plane picture;
  for (int64_t frame = 0; frame < std::ssize(clip.frames); ++frame) {
    const Box& truth = clip.boxes[frame];
    picture = clip.frames[frame];
    score.ms += share * CpuMs([&] {
                  tracking.Advance(Time(frame), [&](Plane& blank) { std::swap(blank, picture); });
                  if (detect_if_degraded ? !tracking.DetectionDue(Time(kFramesToDeadline))
                                         : frame % kFramesToDeadline != 0)
                    return;
                  tracking.OnDetections(Time(frame), {{{.box = truth}}});
                  score.calls += share;
                });
    if (Iou(tracking.targets().at(0).result.box, truth) >= kHitOverlap) score.success += share;
  }
  return score;
}

LampTrackScore TrackLamp(const NamedTracker& tracker, const TrackClip& clip) {
  const Plane& first = clip.frames.at(0);
  const Box start = Discovered(first, clip.boxes[0]).value();
  const std::unique_ptr<vision::SingleObjectTracker> instance =
      tracker.factory(first, tracker.lamps_only ? start : Padded(start, first));
  const double share = 1 / static_cast<double>(clip.frames.size() - 1);
  LampTrackScore track;
  Box padded;
  for (int frame = 1; frame < std::ssize(clip.frames); ++frame) {
    const Plane& picture = clip.frames[frame];
    const Box& truth = clip.boxes[frame];
    Box box;
    track.ms += share * CpuMs([&] { box = instance->Update(picture).box; });
    padded = tracker.lamps_only ? Padded(box, picture) : box;
    track.overlap += share * Iou(box, tracker.lamps_only ? truth : Padded(truth, picture));
    if (std::ranges::min(vision::MarginsBetween(padded, truth)) >= 0) track.covered += share;
    if (const std::optional<Box> reference = Discovered(picture, truth))
      track.samples.push_back({frame, GapsInPixels(padded, *reference, picture)});
  }
  track.scale_followed =
      (padded.width - Padded(start, first).width) / (clip.boxes.back().width - clip.boxes[0].width);
  return track;
}

int64_t DistinctBytes(std::vector<addons::Lamp> readings) {
  std::ranges::stable_sort(readings, std::greater(), &addons::Lamp::bytes_received);
  std::vector<TimeSpan> counted;
  int64_t bytes = 0;
  for (const addons::Lamp& lamp : readings) {
    const TimeSpan span{lamp.path.front().time, lamp.path.back().time};
    if (std::ranges::any_of(counted, [&](const TimeSpan& other) { return other.Overlaps(span); }))
      continue;
    counted.push_back(span);
    bytes += lamp.bytes_received;
  }
  return bytes;
}

Reception Receive(const run::LampVideo& lamp_video, const addons::LampReader::Method& method,
                  bool real_time) {
  addons::LampReader reader({}, method);
  Reception reception;
  Time busy_until{};
  for (int64_t number = 0; number < lamp_video.frame_count(); ++number) {
    // Once the reader is free, it takes the latest frame that has arrived.
    if (real_time && lamp_video.TimeOf(number + 1) <= busy_until) continue;
    const video::Frame frame =
        video::MakeFrame(lamp_video.Render(number), lamp_video.TimeOf(number));
    busy_until =
        std::max(busy_until, frame.time) + FromSeconds(CpuMs([&] { reader.Read(frame); }) / 1e3);
    ++reception.frames_read;
  }
  const std::vector<addons::Lamp> lamps = reader.All();
  reception.distinct_bytes = DistinctBytes(lamps);
  for (const addons::Lamp& lamp : lamps) {
    reception.frames_decoded += lamp.frames_decoded;
    reception.bytes += lamp.bytes_received;
    for (const std::string& message : lamp.messages) {
      const bool sent =
          std::ranges::count(lamp_video.senders(), message, &run::LampVideo::Sender::message) > 0;
      ++(sent ? reception.messages_right : reception.messages_wrong);
    }
  }
  return reception;
}

double DecodingMs(const TrackClip& clip) {
  const double row_rate = addons::LightOptions().RowRate();
  addons::LampTrack track(1, row_rate, false);
  return CpuMs([&] {
           for (size_t frame = 0; frame < clip.frames.size(); ++frame) {
             const Box& box = clip.boxes[frame];
             track.Add({.time = Time(frame), .box = box},
                       addons::ReadStripes(clip.frames[frame], box, row_rate));
           }
         }) /
         static_cast<double>(clip.frames.size());
}

}  // namespace eyelid::lab
