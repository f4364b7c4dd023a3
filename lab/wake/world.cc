#include "lab/wake/world.h"

#include <cmath>
#include <numbers>

namespace eyelid::lab {
namespace {

constexpr double kNearestM = 0.5;
constexpr double kFarthestM = 6;
constexpr double kRangeM = 3.5;  // The distance at which half of the frames hold a detection.
constexpr double kFallPerM = 5;
constexpr double kRssiAtOneMetreDbm = -30;
constexpr double kFreeSpaceDbPerDecade = 20;
constexpr int64_t kTrainingSlots = 900;
constexpr int kRoundTrips = 3;

double Swept(int64_t frame) {
  const double trips = static_cast<double>(kRoundTrips * frame) / (kTrainingSlots * kFramesPerSlot);
  return std::lerp(kNearestM, kFarthestM, 2 * std::abs(trips - std::round(trips)));
}

Walk DrawWalk(const World& world, bool training, Random random) {
  Walk walk;
  walk.slots.resize(training ? kTrainingSlots : world.test_length / World::kSlot);
  const double frame_sd_m = World::kStepSdM / std::sqrt(kFramesPerSlot);
  double distance_m = std::lerp(kNearestM, kFarthestM, random.Unit());
  int64_t frame = 0;
  Time end{};
  for (Walk::Slot& slot : walk.slots) {
    for (int i = 0; i < kFramesPerSlot; ++i) {
      distance_m =
          training && world.sweep ? Swept(frame++) : World::Wander(distance_m, frame_sd_m, random);
      if (random.Chance(world.ChanceAt(distance_m))) ++slot.detections;
    }
    slot.distance_m = distance_m;
    end += World::kSlot;
    for (size_t receiver = 0; receiver < world.receivers; ++receiver) {
      const double rssi_dbm = World::RssiAt(distance_m) + World::kNoiseDb * Gaussian(random) +
                              (training ? 0 : world.shift_db);
      if (random.Chance(world.loss) || end % world.report_interval != Time{}) continue;
      slot.readings.push_back(
          {.time = end, .receiver = receiver, .rssi_dbm = static_cast<float>(rssi_dbm)});
    }
  }
  return walk;
}

}  // namespace

// This is the Box-Muller transform.
double Gaussian(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.Unit()));
  return radius * std::cos(2 * std::numbers::pi * random.Unit());
}

double World::ChanceAt(double distance_m) const {
  const double within_range = 1 / (1 + std::exp(kFallPerM * (distance_m - kRangeM)));
  if (blind_zone_m == 0) return within_range;
  return within_range / (1 + std::exp(kFallPerM * (blind_zone_m - distance_m)));
}

double World::RssiAt(double distance_m) {
  return kRssiAtOneMetreDbm - kFreeSpaceDbPerDecade * std::log10(distance_m);
}

double World::Wander(double distance_m, double sd_m, Random& random) {
  const double next_m = distance_m + sd_m * Gaussian(random);
  if (next_m < kNearestM) return 2 * kNearestM - next_m;
  return next_m > kFarthestM ? 2 * kFarthestM - next_m : next_m;
}

WakeTrial World::Draw(uint64_t seed) const {
  return {.slot = kSlot,
          .latency = latency,
          .seed = seed,
          .training = {DrawWalk(*this, true, Random(seed, 0))},
          .test = {DrawWalk(*this, false, Random(seed, 1))},
          .unscored_slots = static_cast<size_t>(unscored / kSlot)};
}

}  // namespace eyelid::lab
