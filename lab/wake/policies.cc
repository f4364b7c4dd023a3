#include "lab/wake/policies.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "addons/radio/wake_decider.h"
#include "lab/wake/published.h"

namespace eyelid::lab {
namespace {

constexpr uint64_t kCoinStream = 3;
constexpr Time kDefaultSleepPeriod = 2s;
constexpr std::array kSmoothingsS = {0.3, 0.6, 1.0, 2.0};
constexpr int kMaxHysteresisDb = 4;

class Coin : public WakePolicy {
 public:
  Coin(double chance, uint64_t seed) : chance_(chance), random_(seed, kCoinStream) {}

  bool Decide(const Walk::Slot& /*slot*/, Time /*end*/, std::optional<double> /*seen*/) override {
    return random_.Chance(chance_);
  }
  [[nodiscard]] bool listens() const override { return false; }
  [[nodiscard]] bool always_on() const override { return chance_ == 1; }

 private:
  double chance_;
  Random random_;
};

class Periodic : public WakePolicy {
 public:
  explicit Periodic(Time sleep_period) : sleep_period_(sleep_period) {}

  void Begin() override { last_empty_slot_ = -sleep_period_; }
  bool Decide(const Walk::Slot& /*slot*/, Time end, std::optional<double> seen) override {
    if (seen == 0) last_empty_slot_ = end;
    return end - last_empty_slot_ >= sleep_period_;
  }
  [[nodiscard]] bool listens() const override { return false; }

 private:
  Time sleep_period_;
  Time last_empty_slot_{};  // The end of the last slot in which the camera saw nobody.
};

// Wakes when the smoothed signal is above a threshold, and picks the setting with the fewest errors
// in training. In a recording, the rare time in view weighs as much as all the other time.
class Threshold : public WakePolicy {
 public:
  Threshold(const WakeTrial& trial, std::span<const double> smoothings_s)
      : receiver_(trial.own_receiver) {
    double min_error = INFINITY;
    for (const double smoothing_s : smoothings_s) {
      Rule rule{.kept = smoothing_s > 0 ? std::exp(-Seconds(trial.slot) / smoothing_s) : 0};
      const std::vector<Case> cases = CasesIn(trial, rule);
      if (cases.empty()) continue;
      const auto [low, high] = std::ranges::minmax(cases, {}, &Case::level_dbm);
      for (auto level = std::lround(low.level_dbm) - 1; level <= std::lround(high.level_dbm) + 1;
           ++level) {
        for (int width = 0; width <= kMaxHysteresisDb; ++width) {
          rule.wake_dbm = static_cast<double>(level) + width / 2.0;
          rule.sleep_dbm = rule.wake_dbm - width;
          if (const double error = ErrorOf(rule, cases, trial.recorded); error < min_error) {
            min_error = error;
            rule_ = rule;
          }
        }
      }
    }
  }

  void Begin() override {
    level_dbm_.reset();
    awake_ = false;
  }
  bool Decide(const Walk::Slot& slot, Time /*end*/, std::optional<double> /*seen*/) override {
    level_dbm_ = rule_.Smooth(level_dbm_, OwnRssi(slot, receiver_));
    return awake_ = level_dbm_ && rule_.Wakes(*level_dbm_, awake_);
  }

 private:
  struct Rule {
    double kept = 0;  // The share of the smoothed level that is kept at each reading.
    double wake_dbm = 0;
    double sleep_dbm = 0;

    [[nodiscard]] std::optional<double> Smooth(std::optional<double> level_dbm,
                                               std::optional<double> rssi_dbm) const {
      return rssi_dbm ? std::lerp(*rssi_dbm, level_dbm.value_or(*rssi_dbm), kept) : level_dbm;
    }
    [[nodiscard]] bool Wakes(double level_dbm, bool awake) const {
      return level_dbm > (awake ? sleep_dbm : wake_dbm);
    }
  };
  struct Case {
    double level_dbm = 0;
    double seen_next = 0;
  };

  static std::vector<Case> CasesIn(const WakeTrial& trial, const Rule& rule) {
    const size_t delay = 1 + trial.latency / trial.slot;
    std::vector<Case> cases;
    for (const Walk& walk : trial.training) {
      std::optional<double> level_dbm;
      for (size_t i = 0; i + delay < walk.slots.size(); ++i) {
        level_dbm = rule.Smooth(level_dbm, OwnRssi(walk.slots[i], trial.own_receiver));
        if (level_dbm) cases.push_back({*level_dbm, ShareSeen(walk.slots[i + delay])});
      }
    }
    return cases;
  }

  static double ErrorOf(const Rule& rule, const std::vector<Case>& cases, bool balanced) {
    double in_view = 0;
    double missed = 0;
    double wasted = 0;
    bool awake = false;
    for (const auto& [level_dbm, seen] : cases) {
      awake = rule.Wakes(level_dbm, awake);
      in_view += seen;
      (awake ? wasted : missed) += awake ? 1 - seen : seen;
    }
    if (!balanced) return missed + wasted;
    return missed / (in_view + 1) + wasted / (static_cast<double>(cases.size()) - in_view + 1);
  }

  size_t receiver_;
  Rule rule_;
  std::optional<double> level_dbm_;
  bool awake_ = false;
};

// Wraps the WakeDecider that live cameras use.
class EyelidPolicy : public WakePolicy {
 public:
  EyelidPolicy(const WakeTrial& trial, bool own_receiver_only)
      : only_(own_receiver_only ? std::optional(trial.own_receiver) : std::nullopt),
        decider_({.slot = trial.slot}, std::vector<addons::TagState>(trial.tags)) {
    decider_.SetLatency(trial.latency);
    for (const Walk& walk : trial.training) {
      decider_.Reset();
      Time end{};
      for (const Walk::Slot& slot : walk.slots) {
        AddReadings(slot);
        decider_.Train({.end = end += trial.slot, .seen = ShareSeen(slot)});
      }
    }
    decider_.Trust();
  }

  void Begin() override { decider_.Reset(); }
  bool Decide(const Walk::Slot& slot, Time end, std::optional<double> seen) override {
    AddReadings(slot);
    return decider_.Step({.end = end, .seen = seen});
  }
  [[nodiscard]] std::optional<double> Chance(double rssi_dbm) const override {
    const addons::PresenceModel& model = decider_.learners().at(0).state().model.value();
    if (model.terms.size() != 1) return std::nullopt;
    return model.Probability({static_cast<float>(rssi_dbm)});
  }

 private:
  void AddReadings(const Walk::Slot& slot) {
    for (addons::Reading reading : slot.readings) {
      if (only_ && std::exchange(reading.receiver, 0) != only_) continue;
      decider_.OnReading(reading);
    }
  }

  std::optional<size_t> only_;
  addons::WakeDecider decider_;
};

NamedPolicy CoinPolicy(const char* name, const char* meaning, double chance) {
  return {name, meaning,
          [chance](const WakeTrial& trial) { return std::make_unique<Coin>(chance, trial.seed); }};
}

}  // namespace

std::optional<double> OwnRssi(const Walk::Slot& slot, size_t own_receiver) {
  double sum_dbm = 0;
  int count = 0;
  for (const addons::Reading& reading : slot.readings) {
    if (reading.receiver != own_receiver) continue;
    sum_dbm += reading.rssi_dbm;
    ++count;
  }
  return count > 0 ? std::optional(sum_dbm / count) : std::nullopt;
}

NamedPolicy PeriodicWakePolicy(Time sleep_period) {
  return {"periodic", fmt::format("No radio: looks after {} s asleep", Seconds(sleep_period)),
          [sleep_period](const WakeTrial& /*trial*/) {
            return std::make_unique<Periodic>(sleep_period);
          }};
}

std::vector<NamedPolicy> WakePolicies(const std::optional<World>& world) {
  std::vector<NamedPolicy> policies = {
      CoinPolicy("always", "Never sleeps", 1),
      CoinPolicy("never", "Never wakes", 0),
      CoinPolicy("rnd", "A coin in each slot", 0.5),
      PeriodicWakePolicy(kDefaultSleepPeriod),
      {"threshold", "A tuned level, with hysteresis",
       [](const WakeTrial& trial) { return std::make_unique<Threshold>(trial, std::array{0.0}); }},
      {"smoothed", "The same on a smoothed signal",
       [](const WakeTrial& trial) { return std::make_unique<Threshold>(trial, kSmoothingsS); }},
      {"s2gpr", "The published method", MakeS2gpr}};
  if (world) {
    policies.push_back({"gt", "Its controller, told the truth", [world](const WakeTrial& trial) {
                          return MakeGroundTruth(trial, *world);
                        }});
  } else {
    policies.push_back(
        {"eyelid_own", "Ours, with the camera's own receiver",
         [](const WakeTrial& trial) { return std::make_unique<EyelidPolicy>(trial, true); }});
  }
  policies.push_back({"eyelid", "Ours, with all receivers", [](const WakeTrial& trial) {
                        return std::make_unique<EyelidPolicy>(trial, false);
                      }});
  return policies;
}

}  // namespace eyelid::lab
