#pragma once

// This is a helper for tests of SIMD kernels.

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace eyelid::test {

// Runs a check with the kernels of each instruction set that this processor has.
template <typename Check>
void OnEveryTarget(Check check) {
  hwy::SetSupportedTargetsForTest(0);
  const int64_t supported = hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_ALL_SVE);
  for (int64_t rest = supported; rest != 0; rest &= rest - 1) {
    const int64_t target = rest & -rest;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace eyelid::test
