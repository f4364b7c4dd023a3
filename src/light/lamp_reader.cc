#include "light/lamp_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/opencv_view.h"
#include "light/lamp_follower.h"

namespace eyelid {
namespace {

// A lamp keeps its half-read message while something passes in front of it.
constexpr Time kLongestUnseen = 1s;
// What was not read is worth a mention only if it lasted, and only so many are.
constexpr int64_t kFramesToMention = 8;
constexpr int64_t kMostUnread = 16;
constexpr int64_t kMostSources = 1000;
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
         (earlier.IsSource() || earlier.snag == later.snag) &&
         Overlap(earlier.box(), later.path.front().box) >= kSameSpotOverlap;
}

void Enter(Lamp lamp, bool still, std::vector<Lamp>& lamps) {
  if (!still && !lamp.IsSource() && lamp.frames < kFramesToMention) return;
  const auto earlier =
      std::ranges::find_if(lamps, [&](const Lamp& one) { return IsAgain(one, lamp); });
  if (earlier == lamps.end()) {
    const bool source = lamp.IsSource();
    if (std::ranges::count(lamps, source, &Lamp::IsSource) < (source ? kMostSources : kMostUnread))
      lamps.push_back(std::move(lamp));
    return;
  }
  for (const Waypoint& waypoint : lamp.path) Extend(earlier->path, waypoint);
  for (const std::string& message : lamp.messages) {
    std::erase(earlier->messages, message);
    if (earlier->messages.size() >= kMostMessages)
      earlier->messages.erase(earlier->messages.begin());
    earlier->messages.push_back(message);
  }
  lamp.id = earlier->id;
  lamp.path = std::move(earlier->path);
  lamp.messages = std::move(earlier->messages);
  lamp.frames += earlier->frames;
  lamp.frames_decoded += earlier->frames_decoded;
  lamp.bytes_received += earlier->bytes_received;
  if (!lamp.messages.empty()) lamp.snag = Snag::kNone;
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
      pursuit_([row_rate = options.RowRate()](const Plane& picture, const Box& box) {
        return FollowLamp(picture, box, row_rate);
      }) {
  options.Validate();
}

// A shutter runs down the rows as they are stored, whichever way up the picture is shown.
void LampReader::Draw(const Frame& frame, Plane& picture) {
  Plane& stored = options_.sideways ? turned_ : picture;
  scaler_.ToBrightness(frame, stored);
  size_ = {stored.width, stored.height};
  if (frame.quarter_turns % 2 == 1) std::swap(size_.width, size_.height);
  if (!options_.sideways) return;
  picture.Resize(stored.height, stored.width);
  cv::transpose(AsMat(stored), AsMat(picture));
}

void LampReader::Retire(const std::function<bool(const Pursuit::Target&, const Dossier&)>& test) {
  pursuit_.DropIf([&](const Pursuit::Target& target) {
    const Dossier& dossier = dossiers_.at(target.id);
    if (!test(target, dossier)) return false;
    Enter(dossier.Verdict(), method_.still, gone_);
    dossiers_.erase(target.id);
    return true;
  });
}

void LampReader::Rediscover(Time time) {
  ++discoveries_;
  std::vector<Box> boxes;
  for (const Glow& glow : method_.discover(pursuit_.picture(), options_.RowRate())) {
    // Two that touch are discovered as one, and are better left to their followers.
    const auto within = [&](const Pursuit::Target& target) {
      return target.fix.grip != Grip::kLost && ShareCovered(target.fix.box, glow.box) > 0.5F;
    };
    if (std::ranges::count_if(pursuit_.targets(), within) < 2) boxes.push_back(glow.box);
  }
  pursuit_.Take(time, pursuit_.Identify(boxes));
}

// Whether a lamp is in front of it, whose stripes it would be given.
bool LampReader::IsBackdrop(const Pursuit::Target& target) const {
  const auto matters = [&](const Pursuit::Target& one) {
    return dossiers_.contains(one.id) && dossiers_.at(one.id).Matters();
  };
  return dossiers_.contains(target.id) && !matters(target) &&
         std::ranges::any_of(pursuit_.targets(), [&](const Pursuit::Target& other) {
           return matters(other) && Overlap(other.fix.box, target.fix.box) > 0;
         });
}

void LampReader::Read(const Frame& frame) {
  pursuit_.Advance(frame.time, [&](Plane& picture) { Draw(frame, picture); });
  Retire([&](const Pursuit::Target& target, const Dossier& dossier) {
    const bool held = target.fix.grip == Grip::kFirm;
    if (dossier.Ceased() || (!dossier.Matters() && (!held || target.missed))) return true;
    return !held && frame.time - dossier.last_seen() > kLongestUnseen;
  });
  if (pursuit_.DiscoveryDue(method_.deadline)) Rediscover(frame.time);

  for (const Pursuit::Target& target : pursuit_.targets()) {
    const auto& [box, grip] = target.fix;
    if (grip == Grip::kLost || IsBackdrop(target)) continue;
    Stripes stripes = ReadStripes(pursuit_.picture(), box, options_.RowRate());
    // A box that only coasts is believed for as long as it holds stripes.
    if (grip == Grip::kChanged && !stripes.Strong()) continue;
    const Box stored = options_.sideways ? Box{box.y, box.x, box.height, box.width} : box;
    dossiers_.try_emplace(target.id, target.id + 1, options_.RowRate(), method_.still)
        .first->second.Add(
            {.time = frame.time, .box = frame.Upright(Intersection(stored, kWholePicture))},
            std::move(stripes), grip == Grip::kFirm);
  }
}

void LampReader::EndClip() {
  Retire([](const Pursuit::Target& /*target*/, const Dossier& /*dossier*/) { return true; });
}

std::vector<Lamp> LampReader::Present() const {
  std::vector<Lamp> lamps;
  for (const auto& [target, dossier] : dossiers_) Enter(dossier.Verdict(), method_.still, lamps);
  return lamps;
}

std::vector<Lamp> LampReader::All() const {
  std::vector<Lamp> lamps = gone_;
  for (const auto& [target, dossier] : dossiers_) Enter(dossier.Verdict(), method_.still, lamps);
  std::ranges::sort(lamps, {}, &Lamp::id);
  return lamps;
}

}  // namespace eyelid
