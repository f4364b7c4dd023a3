#include "addons/lamps/lamp_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "addons/lamps/outline_tracker.h"
#include "base/opencv_view.h"

namespace eyelid::addons {
namespace {

// A lamp keeps its half-read message while something passes in front of it.
constexpr Time kLongestUnseen = 1s;
// What was not read is worth a mention only if it lasted, and only so many are.
constexpr int64_t kFramesToMention = 8;
constexpr int64_t kMaxUnread = 16;
constexpr int64_t kMaxSources = 1000;
constexpr double kSameNameShare = 0.02;
constexpr float kSameSpotOverlap = 0.3F;

bool IsAgain(const Lamp& earlier, const Lamp& later) {
  if (earlier.path.back().time >= later.path.front().time) return false;
  if (!earlier.messages.empty() && !later.messages.empty())
    return earlier.messages.back() == later.messages.front();
  // Too little for a message can still be known as a part of one.
  constexpr size_t kTellingHex = 10;
  if (later.bytes.size() >= kTellingHex && later.bytes.find('-') == std::string::npos &&
      earlier.bytes.find(later.bytes.substr(0, kTellingHex)) != std::string::npos)
    return true;
  if (earlier.period_rows && later.period_rows)
    return std::abs(*earlier.period_rows / *later.period_rows - 1) < kSameNameShare;
  return earlier.IsSource() == later.IsSource() && !earlier.period_rows && !later.period_rows &&
         (earlier.IsSource() || earlier.problem == later.problem) &&
         Iou(earlier.box(), later.path.front().box) >= kSameSpotOverlap;
}

void Enter(Lamp lamp, bool still, std::vector<Lamp>& lamps) {
  if (!still && !lamp.IsSource() && lamp.frames < kFramesToMention) return;
  const auto earlier =
      std::ranges::find_if(lamps, [&](const Lamp& one) { return IsAgain(one, lamp); });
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
  constexpr double kLeast = 5e3;
  constexpr double kMost = 1e6;
  if (!(RowRate() >= kLeast && RowRate() <= kMost)) {
    throw std::invalid_argument(fmt::format(
        "--row-rate is {}; it must be from {} to {} rows a second", RowRate(), kLeast, kMost));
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

// A shutter runs down the rows as they are stored, whichever way up the picture is shown.
void LampReader::Draw(const video::Frame& frame, Plane& picture) {
  Plane& stored = options_.sideways ? turned_ : picture;
  scaler_.ToBrightness(frame, stored);
  size_ = {stored.width, stored.height};
  if (frame.quarter_turns % 2 == 1) std::swap(size_.width, size_.height);
  if (!options_.sideways) return;
  picture.Resize(stored.height, stored.width);
  cv::transpose(AsMat(stored), AsMat(picture));
}

void LampReader::Retire(
    const std::function<bool(const vision::DetectAndTrack::Target&, const LampTrack&)>& test) {
  tracking_.DropIf([&](const vision::DetectAndTrack::Target& target) {
    const LampTrack& track = tracks_.at(target.id);
    if (!test(target, track)) return false;
    Enter(track.Result(), method_.single_picture, gone_);
    tracks_.erase(target.id);
    return true;
  });
}

void LampReader::Rediscover(Time time) {
  ++discoveries_;
  std::vector<Box> boxes;
  for (const LampCandidate& glow : method_.detect(tracking_.picture(), options_.RowRate())) {
    // Two that touch are discovered as one, and are better left to their followers.
    const auto within = [&](const vision::DetectAndTrack::Target& target) {
      return target.result.quality != vision::TrackQuality::kLost &&
             ShareCovered(target.result.box, glow.box) > 0.5F;
    };
    if (std::ranges::count_if(tracking_.targets(), within) < 2) boxes.push_back(glow.box);
  }
  tracking_.OnDetections(time, tracking_.Associate(boxes));
}

// Whether a lamp is in front of it, whose stripes it would be given.
bool LampReader::IsBackdrop(const vision::DetectAndTrack::Target& target) const {
  const auto matters = [&](const vision::DetectAndTrack::Target& one) {
    return tracks_.contains(one.id) && tracks_.at(one.id).IsCandidate();
  };
  return tracks_.contains(target.id) && !matters(target) &&
         std::ranges::any_of(tracking_.targets(), [&](const vision::DetectAndTrack::Target& other) {
           return matters(other) && Iou(other.result.box, target.result.box) > 0;
         });
}

void LampReader::Read(const video::Frame& frame) {
  tracking_.Advance(frame.time, [&](Plane& picture) { Draw(frame, picture); });
  Retire([&](const vision::DetectAndTrack::Target& target, const LampTrack& track) {
    const bool held = target.result.quality == vision::TrackQuality::kGood;
    if (track.StoppedSending() || (!track.IsCandidate() && (!held || target.missed))) return true;
    return !held && frame.time - track.last_seen() > kLongestUnseen;
  });
  if (tracking_.DetectionDue(method_.deadline)) Rediscover(frame.time);

  for (const vision::DetectAndTrack::Target& target : tracking_.targets()) {
    const auto& [box, grip] = target.result;
    if (grip == vision::TrackQuality::kLost || IsBackdrop(target)) continue;
    Stripes stripes = ReadStripes(tracking_.picture(), box, options_.RowRate());
    // A box that only coasts is believed for as long as it holds stripes.
    if (grip == vision::TrackQuality::kChanged && !stripes.Strong()) continue;
    const Box stored = options_.sideways ? Box{box.y, box.x, box.height, box.width} : box;
    tracks_.try_emplace(target.id, target.id + 1, options_.RowRate(), method_.single_picture)
        .first->second.Add(
            {.time = frame.time, .box = frame.Upright(Intersection(stored, kWholePicture))},
            std::move(stripes), grip == vision::TrackQuality::kGood);
  }
}

void LampReader::EndClip() {
  Retire([](const vision::DetectAndTrack::Target& /*target*/, const LampTrack& /*track*/) {
    return true;
  });
}

std::vector<Lamp> LampReader::Present() const {
  std::vector<Lamp> lamps;
  for (const auto& [target, track] : tracks_) Enter(track.Result(), method_.single_picture, lamps);
  return lamps;
}

std::vector<Lamp> LampReader::All() const {
  std::vector<Lamp> lamps = gone_;
  for (const auto& [target, track] : tracks_) Enter(track.Result(), method_.single_picture, lamps);
  std::ranges::sort(lamps, {}, &Lamp::id);
  return lamps;
}

}  // namespace eyelid::addons
