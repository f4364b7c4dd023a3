#pragma once

#include <filesystem>
#include <span>

#include "core/time.h"

namespace eyelid {

// Writes a video in which a block of one colour, which the demo's teacher takes for a person,
// crosses a bare wall during each visit. Neither has any pattern to be told apart by.
void WritePlainScene(const std::filesystem::path& path, std::span<const Span> visits, Time length);

}  // namespace eyelid
