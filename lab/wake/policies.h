#pragma once

#include <functional>
#include <string>

#include "lab/wake/wake_policy.h"
#include "lab/wake/world.h"

namespace eyelid::lab {

struct NamedPolicy {
  std::string name;
  std::string meaning;
  std::function<std::unique_ptr<WakePolicy>(const WakeTrial&)> make;
};

// Returns every policy that suits the simulated `world`, or recordings if there is no world.
std::vector<NamedPolicy> WakePolicies(const std::optional<World>& world);

// This policy needs no radio. It wakes after each `sleep_period`, and stays awake while it sees a
// subject.
NamedPolicy PeriodicWakePolicy(Time sleep_period);

}  // namespace eyelid::lab
