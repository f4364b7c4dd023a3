#include "camera/escort.h"

#include <algorithm>
#include <utility>

#include "camera/stopgap.h"
#include "track/lead.h"
#include "track/patch_follower.h"

namespace eyelid {
namespace {

// Carrying an answer forward costs each of these again, all at once.
constexpr int64_t kMostFramesKept = 32;
// Between the boxes of someone who only gestures or turns.
constexpr float kStayedOverlap = 0.6F;

void DrawBrightness(const Image& thumbnail, Plane& picture) {
  for (size_t i = 0; i < picture.levels.size(); ++i)
    picture.levels[i] = thumbnail.pixels[i * Image::kChannels + Image::kGreen];
}

}  // namespace

// An overdue answer guides nothing, so its frame need not be kept.
Escort::Escort(Time frame_interval)
    : pursuit_(FollowPatch, std::min(kOverdue / frame_interval + 2, kMostFramesKept),
               {kThumbnailWidth, kThumbnailHeight}) {}

void Escort::Follow(const View& view, Situation& situation) {
  pursuit_.Advance(view.time, [&](Plane& picture) { DrawBrightness(view.thumbnail, picture); });
  size_t subjects = 0;
  size_t decayed = 0;
  situation.subject_stirred = std::exchange(outrun_, false);
  for (const Pursuit::Target& target : pursuit_.targets()) {
    const bool stirred = target.stirred || target.Decayed();
    if (std::ranges::count(sitters_, target.id) > 0) {
      situation.sitter_stirred = situation.sitter_stirred || stirred;
      continue;
    }
    ++subjects;
    situation.subject_stirred = situation.subject_stirred || stirred;
    // One who is coming or going is bound to change, and one too fast or dim to hold would be lost
    // again.
    if (target.Decayed() && target.held && !InDoorway(target.fix.box)) ++decayed;
    if (target.fix.grip == Grip::kFirm) situation.followed |= CellsUnder(target.fix.box);
  }
  // In a crowd someone is always behind someone else.
  situation.track_decayed = decayed > 0 && 2 * decayed >= subjects;
}

void Escort::Hear(Time time, std::span<const Sighting> sightings, const Tracker& tracker) {
  pursuit_.DropIf([&](const Pursuit::Target& target) { return !tracker.IsSubject(target.id); });
  sitters_.clear();
  std::vector<Pursuit::Find> finds;
  for (const Sighting& sighting : sightings) {
    if (!(sighting.IsSubject() || sighting.IsSitter()) || finds.size() == kMostTrails) continue;
    finds.push_back({.id = sighting.track, .box = sighting.box});
    if (sighting.IsSitter()) sitters_.push_back(sighting.track);
    const auto target = std::ranges::find(pursuit_.targets(), sighting.track, &Pursuit::Target::id);
    if (sighting.stance == Stance::kMoving &&
        (target == pursuit_.targets().end() ||
         Overlap(target->trail.front().box, sighting.box) < kStayedOverlap))
      outrun_ = true;
  }
  pursuit_.Take(time, finds);
}

std::vector<Trail> Escort::Trails(Time until) const {
  std::vector<Trail> trails;
  for (const Pursuit::Target& target : pursuit_.targets()) {
    const auto end = std::ranges::upper_bound(target.trail, until, {}, &Waypoint::time);
    if (end - target.trail.begin() > 1 && trails.size() < kMostTrails)
      trails.emplace_back(target.trail.begin(), end);
  }
  return trails;
}

}  // namespace eyelid
