#pragma once

// This header is slow to compile, so include it from .cc files only.

#include <array>
#include <span>

#include "base/json.h"
#include "vision/types/labels.h"

namespace eyelid::output {

// Each group's red, green and blue, in snapshots and in the web app, in the order of vision::Kind.
inline constexpr std::array<std::array<int, 3>, 4> kGroupColours = {
    {{255, 138, 76}, {88, 176, 255}, {92, 214, 140}, {205, 160, 255}}};

// Lists each group's name, colour and labels. Stored events may come from an earlier teacher, so
// the built-in labels that this teacher lacks are listed too. "other" takes every unlisted label.
Json GroupsJson(std::span<const vision::Label> teacher_labels);

}  // namespace eyelid::output
