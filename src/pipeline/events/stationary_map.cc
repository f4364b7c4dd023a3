#include "pipeline/events/stationary_map.h"

#include <algorithm>

namespace eyelid::pipeline {
namespace {

constexpr float kCoincidentOverlap = 0.5F;
constexpr size_t kMaxObjects = 256;  // A tracker holds no more than this.
constexpr int kNoTrack = -1;

bool IsVehicle(const vision::Sighting& sighting) { return sighting.kind == vision::Kind::kVehicle; }

// A teacher may call a statue a person and then a dog, so only vehicles are told apart by kind.
bool Shows(const vision::Sighting& sighting, const StationaryMap::Object& object) {
  return sighting.track == object.last.track ||
         (IsVehicle(sighting) == IsVehicle(object.last) && Coincide(sighting.box, object.last.box));
}

// Whether a sighting puts an object on the map, or renews the `known` one. A subject that stops in
// front of scenery does neither.
bool Stays(const vision::Sighting& sighting, const StationaryMap::Object* known) {
  if (known != nullptr) return known->last.Active() || !sighting.Active();
  return sighting.confirmed && sighting.motion_state != vision::MotionState::kMoving;
}

}  // namespace

bool Coincide(const Box& a, const Box& b) { return Iou(a, b) >= kCoincidentOverlap; }

const StationaryMap::Object* StationaryMap::Find(const vision::Sighting& sighting) const {
  const auto found =
      std::ranges::find_if(objects, [&](const Object& object) { return Shows(sighting, object); });
  return found != objects.end() ? &*found : nullptr;
}

void StationaryMap::Remove(const vision::Sighting& sighting) {
  std::erase_if(objects, [&](const Object& object) { return Shows(sighting, object); });
}

void StationaryMap::ForgetTracks() {
  for (Object& object : objects) object.last.track = kNoTrack;
}

void StationaryMap::Update(Time time, const vision::TrackChanges& changes, Time max_unseen) {
  for (Object& object : objects) ++object.times_missed;
  for (const vision::Departure& departure : changes.departures) Remove(departure.last);
  for (const vision::Sighting& sighting : changes.sightings) {
    // Someone who passes in front of an object shares its place, but not its track.
    if (sighting.Active())
      std::erase_if(objects,
                    [&](const Object& object) { return object.last.track == sighting.track; });
    const Object* known = Find(sighting);
    if (!Stays(sighting, known)) continue;

    Object object{.last = sighting, .last_seen = time};
    object.last.trajectory.clear();
    if (known != nullptr) {
      // A new tracker may take a known object for one that has just come, or has never moved.
      if (sighting.motion_state != vision::MotionState::kScenery)
        object.last.motion_state = known->last.motion_state;
      Remove(sighting);
    }
    if (objects.size() >= kMaxObjects) objects.erase(objects.begin());
    objects.push_back(std::move(object));
  }
  std::erase_if(objects, [&](const Object& object) {
    // A subject that has only stopped may leave with no departure, and the next one there is new.
    if (object.last.Active()) return object.times_missed > 0;
    return object.times_missed >= kMissesToForget &&
           std::chrono::abs(time - object.last_seen) >= max_unseen;
  });
}

}  // namespace eyelid::pipeline
