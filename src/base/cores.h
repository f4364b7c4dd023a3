#pragma once

#include <sched.h>

namespace eyelid::inline base {

// Those that this process may use, which under a job scheduler are not all the machine's.
inline int CoreCount() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace eyelid::inline base
