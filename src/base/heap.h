#pragma once

#include <malloc.h>

namespace eyelid::inline base {

// By default glibc returns each large buffer to the system and maps it again, which slows training.
inline void KeepFreedMemory() {
  constexpr int kLargestMmapThreshold = 32 << 20;
  constexpr int kTrimThreshold = 256 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestMmapThreshold);
  mallopt(M_TRIM_THRESHOLD, kTrimThreshold);
}

}  // namespace eyelid::inline base
