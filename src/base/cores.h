#pragma once

#include <sched.h>

namespace eyelid::inline base {

// Counts the cores that this process may use. Under a job scheduler, the machine may have more.
inline int CoreCount() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace eyelid::inline base
