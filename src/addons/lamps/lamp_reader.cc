#include "addons/lamps/lamp_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "addons/lamps/outline_tracker.h"
#include "base/opencv_view.h"

namespace eyelid::addons {
namespace {

// A lamp keeps its half-read message while something passes in front of it.
constexpr Time kMaxUnseen = 1s;
// A patch of light that was not read is reported only if it lasted, and only a few of them are.
constexpr int64_t kMinFramesToReport = 8;
constexpr int64_t kMaxUnread = 16;
constexpr int64_t kMaxSources = 1000;
constexpr double kSamePeriodTolerance = 0.02;
constexpr float kSameSpotOverlap = 0.3F;

bool IsSameLamp(const Lamp& earlier, const Lamp& later) {
  if (earlier.path.back().time >= later.path.front().time) return false;
  if (!earlier.messages.empty() && !later.messages.empty())
    return earlier.messages.back() == later.messages.front();
  // Bytes that are too few for a whole message can still be matched with the earlier lamp's bytes.
  constexpr size_t kMinMatchHexDigits = 10;
  if (later.bytes.size() >= kMinMatchHexDigits && later.bytes.find('-') == std::string::npos &&
      earlier.bytes.find(later.bytes.substr(0, kMinMatchHexDigits)) != std::string::npos)
    return true;
  if (earlier.period_rows && later.period_rows)
    return std::abs(*earlier.period_rows / *later.period_rows - 1) < kSamePeriodTolerance;
  return earlier.IsSource() == later.IsSource() && !earlier.period_rows && !later.period_rows &&
         (earlier.IsSource() || earlier.problem == later.problem) &&
         Iou(earlier.box(), later.path.front().box) >= kSameSpotOverlap;
}

void AddOrMerge(Lamp lamp, bool single_picture, std::vector<Lamp>& lamps) {
  if (!single_picture && !lamp.IsSource() && lamp.frames < kMinFramesToReport) return;
  const auto earlier =
      std::ranges::find_if(lamps, [&](const Lamp& one) { return IsSameLamp(one, lamp); });
  if (earlier == lamps.end()) {
    const bool source = lamp.IsSource();
    if (std::ranges::count(lamps, source, &Lamp::IsSource) < (source ? kMaxSources : kMaxUnread))
      lamps.push_back(std::move(lamp));
    return;
  }
  for (const vision::Waypoint& waypoint : lamp.path)
    vision::AppendWaypoint(earlier->path, waypoint);
  for (const std::string& message : lamp.messages) {
    std::erase(earlier->messages, message);
    if (earlier->messages.size() >= kMaxMessages)
      earlier->messages.erase(earlier->messages.begin());
    earlier->messages.push_back(message);
  }
  lamp.id = earlier->id;
  lamp.path = std::move(earlier->path);
  lamp.messages = std::move(earlier->messages);
  lamp.frames += earlier->frames;
  lamp.frames_decoded += earlier->frames_decoded;
  lamp.bytes_received += earlier->bytes_received;
  if (!lamp.messages.empty()) lamp.problem = ReadProblem::kNone;
  *earlier = std::move(lamp);
}

}  // namespace

void LightOptions::Validate() const {
  constexpr double kMinRowRate = 5e3;
  constexpr double kMaxRowRate = 1e6;
  if (!(RowRate() >= kMinRowRate && RowRate() <= kMaxRowRate)) {
    throw std::invalid_argument(
        fmt::format("--row-rate is {}; it must be from {} to {} rows a second", RowRate(),
                    kMinRowRate, kMaxRowRate));
  }
}

LampReader::LampReader(const LightOptions& options, Method method)
    : options_(options),
      method_(std::move(method)),
      tracking_([row_rate = options.RowRate()](const Plane& picture, const Box& box) {
        return MakeLampOutlineTracker(picture, box, row_rate);
      }) {
  options.Validate();
}

// A rolling shutter runs down the rows as they are stored, whichever way up the picture is shown.
void LampReader::ExtractBrightness(const video::Frame& frame, Plane& picture) {
  Plane& stored = options_.sideways ? untransposed_ : picture;
  scaler_.ToBrightness(frame, stored);
  size_ = {stored.width, stored.height};
  if (frame.quarter_turns % 2 == 1) std::swap(size_.width, size_.height);
  if (!options_.sideways) return;
  picture.Resize(stored.height, stored.width);
  cv::transpose(AsMat(stored), AsMat(picture));
}

void LampReader::EndTracksIf(
    const std::function<bool(const vision::DetectAndTrack::Target&, const LampTrack&)>& predicate) {
  tracking_.DropIf([&](const vision::DetectAndTrack::Target& target) {
    const LampTrack& track = tracks_.at(target.id);
    if (!predicate(target, track)) return false;
    AddOrMerge(track.Result(), method_.single_picture, finished_);
    tracks_.erase(target.id);
    return true;
  });
}

void LampReader::Detect(Time time) {
  std::vector<Box> boxes;
  for (const LampCandidate& candidate : method_.detect(tracking_.picture(), options_.RowRate())) {
    // Two lamps that touch are detected as one, so they are left to their trackers.
    const auto within = [&](const vision::DetectAndTrack::Target& target) {
      return target.result.quality != vision::TrackQuality::kLost &&
             ShareCovered(target.result.box, candidate.box) > 0.5F;
    };
    if (std::ranges::count_if(tracking_.targets(), within) < 2) boxes.push_back(candidate.box);
  }
  tracking_.OnDetections(time, tracking_.Associate(boxes));
}

// Returns whether a lamp is in front of the target, which would then be given that lamp's stripes.
bool LampReader::IsBehindLamp(const vision::DetectAndTrack::Target& target) const {
  const auto is_candidate = [&](const vision::DetectAndTrack::Target& one) {
    return tracks_.contains(one.id) && tracks_.at(one.id).IsCandidate();
  };
  return tracks_.contains(target.id) && !is_candidate(target) &&
         std::ranges::any_of(tracking_.targets(), [&](const vision::DetectAndTrack::Target& other) {
           return is_candidate(other) && Iou(other.result.box, target.result.box) > 0;
         });
}

void LampReader::Read(const video::Frame& frame) {
  tracking_.Advance(frame.time, [&](Plane& picture) { ExtractBrightness(frame, picture); });
  EndTracksIf([&](const vision::DetectAndTrack::Target& target, const LampTrack& track) {
    const bool tracked = target.result.quality == vision::TrackQuality::kGood;
    if (track.StoppedSending() || (!track.IsCandidate() && (!tracked || target.missed)))
      return true;
    return !tracked && frame.time - track.last_seen() > kMaxUnseen;
  });
  if (tracking_.DetectionDue(method_.deadline)) Detect(frame.time);

  for (const vision::DetectAndTrack::Target& target : tracking_.targets()) {
    const auto& [box, quality] = target.result;
    if (quality == vision::TrackQuality::kLost || IsBehindLamp(target)) continue;
    Stripes stripes = ReadStripes(tracking_.picture(), box, options_.RowRate());
    // A box that is only extrapolated is used for as long as it holds strong stripes.
    if (quality == vision::TrackQuality::kChanged && !stripes.Strong()) continue;
    const Box stored = options_.sideways ? Box{box.y, box.x, box.height, box.width} : box;
    tracks_.try_emplace(target.id, target.id + 1, options_.RowRate(), method_.single_picture)
        .first->second.Add(
            {.time = frame.time, .box = frame.Upright(Intersection(stored, kWholePicture))},
            std::move(stripes), quality == vision::TrackQuality::kGood);
  }
}

void LampReader::EndClip() {
  EndTracksIf([](const vision::DetectAndTrack::Target& /*target*/, const LampTrack& /*track*/) {
    return true;
  });
}

std::vector<Lamp> LampReader::Present() const {
  std::vector<Lamp> lamps;
  for (const auto& [target, track] : tracks_)
    AddOrMerge(track.Result(), method_.single_picture, lamps);
  return lamps;
}

std::vector<Lamp> LampReader::All() const {
  std::vector<Lamp> lamps = finished_;
  for (const auto& [target, track] : tracks_)
    AddOrMerge(track.Result(), method_.single_picture, lamps);
  std::ranges::sort(lamps, {}, &Lamp::id);
  return lamps;
}

}  // namespace eyelid::addons
