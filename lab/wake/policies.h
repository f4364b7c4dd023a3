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

// Every policy. With no world, they are those for recordings.
std::vector<NamedPolicy> WakePolicies(const std::optional<World>& world);

// Needs no radio: it looks after each `rest`, and stays awake while it sees a subject.
NamedPolicy PeriodicLook(Time rest);

}  // namespace eyelid::lab
