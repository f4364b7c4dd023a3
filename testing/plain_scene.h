#pragma once

#include <filesystem>
#include <span>

#include "base/time.h"

namespace eyelid::test {

// Writes a video in which a block of one colour, which the demo's teacher takes for a person,
// crosses a bare wall during each visit. Neither the block nor the wall has any texture.
void WritePlainScene(const std::filesystem::path& path, std::span<const TimeSpan> visits,
                     Time length);

}  // namespace eyelid::test
