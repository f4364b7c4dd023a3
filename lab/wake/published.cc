#include "lab/wake/published.h"

#include <algorithm>
#include <cmath>

#include "addons/radio/energy.h"
#include "lab/wake/gaussian_process.h"

namespace eyelid::lab {
namespace {

constexpr size_t kParticles = 100;
// The variance of the signal's drift in one slot. Simulations use the published figure, and
// recordings one that suits their longer slots.
constexpr double kSimulatedDriftDb2 = 0.1;
constexpr double kRecordedDriftDb2 = 0.5;
constexpr double kEnergyWeight = 1;  // The paper's alpha.
constexpr uint64_t kParticleStream = 2;

// Chooses the state, awake or asleep, with the higher value less cost. A tie keeps the current one.
class Controller {
 public:
  explicit Controller(Time slot) : slot_(slot) {}

  bool Choose(double chance_of_detection) {
    const double margin = chance_of_detection - Cost(true) + Cost(false);
    if (margin != 0) awake_ = margin > 0;
    return awake_;
  }
  void Begin() { awake_ = false; }

 private:
  [[nodiscard]] double Cost(bool awake) const {
    const addons::EnergyModel energy;
    const Time on = awake ? slot_ : Time{};
    return kEnergyWeight * energy.CameraJ(on, slot_ - on, awake != awake_ ? 1 : 0) /
           energy.CameraJ(slot_, {}, 1);
  }

  Time slot_;
  bool awake_ = false;
};

// Returns the probability of a detection in at least one frame of a slot.
double ChanceInSlot(double chance_in_frame) {
  return 1 - std::pow(1 - chance_in_frame, kFramesPerSlot);
}

// Estimates the signal's strength as it would be without noise.
class ParticleFilter {
 public:
  struct Particle {
    double rssi_dbm = 0;
    double weight = 0;
  };

  ParticleFilter(double drift_db2, uint64_t seed)
      : drift_db_(std::sqrt(drift_db2)), random_(seed, kParticleStream) {}

  void Begin() { particles_.clear(); }
  void Weigh(double rssi_dbm) {
    if (particles_.empty()) {
      for (size_t i = 0; i < kParticles; ++i)
        particles_.push_back({rssi_dbm + World::kNoiseDb * Gaussian(random_), 1.0 / kParticles});
      return;
    }
    // Without this floor, one outlying reading would take every weight to zero.
    constexpr double kMinWeight = 1e-300;
    double total = 0;
    for (Particle& particle : particles_) {
      const double error = (rssi_dbm - particle.rssi_dbm) / World::kNoiseDb;
      total += particle.weight = particle.weight * std::exp(-error * error / 2) + kMinWeight;
    }
    double squares = 0;
    for (Particle& particle : particles_) squares += std::pow(particle.weight /= total, 2);
    if (1 / squares < kParticles / 2.0) Resample();
  }
  // The steps of a slot's frames add up to one larger step.
  void Advance() {
    for (Particle& particle : particles_) particle.rssi_dbm += drift_db_ * Gaussian(random_);
  }
  [[nodiscard]] const std::vector<Particle>& particles() const { return particles_; }

 private:
  void Resample() {
    std::vector<Particle> drawn;
    double mark = random_.Unit() / kParticles;
    double reached = 0;
    for (const Particle& particle : particles_) {
      reached += particle.weight;
      while (mark < reached) {
        drawn.push_back({particle.rssi_dbm, 1.0 / kParticles});
        mark += 1.0 / kParticles;
      }
    }
    particles_ = std::move(drawn);
  }

  double drift_db_;
  Random random_;
  std::vector<Particle> particles_;
};

std::vector<GaussianProcess::Point> TrainingPoints(const WakeTrial& trial) {
  std::vector<GaussianProcess::Point> points;
  for (const Walk& walk : trial.training) {
    for (const Walk::Slot& slot : walk.slots) {
      if (const auto rssi_dbm = OwnRssi(slot, trial.own_receiver))
        points.push_back({.rssi_dbm = *rssi_dbm, .seen = ShareSeen(slot)});
    }
  }
  return points;
}

class S2gpr : public WakePolicy {
 public:
  explicit S2gpr(const WakeTrial& trial)
      : receiver_(trial.own_receiver),
        process_(TrainingPoints(trial)),
        filter_(trial.recorded ? kRecordedDriftDb2 : kSimulatedDriftDb2, trial.seed),
        controller_(trial.slot) {}

  void Begin() override {
    filter_.Begin();
    controller_.Begin();
  }
  bool Decide(const Walk::Slot& slot, Time /*end*/, std::optional<double> /*seen*/) override {
    if (const auto rssi_dbm = OwnRssi(slot, receiver_)) filter_.Weigh(*rssi_dbm);
    filter_.Advance();
    double chance = 0;
    for (const auto& [rssi_dbm, weight] : filter_.particles())
      chance += weight * ChanceInSlot(process_.Chance(rssi_dbm));
    return controller_.Choose(chance);
  }
  [[nodiscard]] std::optional<double> Chance(double rssi_dbm) const override {
    return process_.Chance(rssi_dbm);
  }

 private:
  size_t receiver_;
  GaussianProcess process_;
  ParticleFilter filter_;
  Controller controller_;
};

class GroundTruth : public WakePolicy {
 public:
  GroundTruth(const WakeTrial& trial, const World& world)
      : world_(world), controller_(trial.slot) {}

  void Begin() override { controller_.Begin(); }
  bool Decide(const Walk::Slot& slot, Time /*end*/, std::optional<double> /*seen*/) override {
    return controller_.Choose(ChanceInSlot(world_.ChanceAt(slot.distance_m)));
  }

 private:
  World world_;
  Controller controller_;
};

}  // namespace

std::unique_ptr<WakePolicy> MakeS2gpr(const WakeTrial& trial) {
  return std::make_unique<S2gpr>(trial);
}

std::unique_ptr<WakePolicy> MakeGroundTruth(const WakeTrial& trial, const World& world) {
  return std::make_unique<GroundTruth>(trial, world);
}

}  // namespace eyelid::lab
