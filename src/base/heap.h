#pragma once

#include <malloc.h>

namespace eyelid::inline base {

// By default glibc returns each large tensor to the system and maps it again, which takes a
// quarter of the time in training and a tenth in the teacher.
inline void KeepFreedMemory() {
  constexpr int kLargestMmapThreshold = 32 << 20;
  constexpr int kTrimThreshold = 256 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestMmapThreshold);
  mallopt(M_TRIM_THRESHOLD, kTrimThreshold);
}

}  // namespace eyelid::inline base
