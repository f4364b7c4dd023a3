#pragma once

// Lamps for people and for scripts. Heavy: include this from .cc files only.

#include "core/json.h"
#include "light/lamp.h"
#include "light/light_options.h"
#include "media/frame.h"

namespace eyelid {

// Its message or its tone, or in a word why it has neither.
std::string CaptionOf(const Lamp& lamp, const LightOptions& options);
// What stood in the way, and what to do about it. Empty if nothing did.
std::string AdviceOn(const Lamp& lamp, const LightOptions& options);

// Boxes are in pixels of a picture of this size.
Json LampJson(const Lamp& lamp, const LightOptions& options, Size size);
// When and where it was seen, with times from `origin`.
Json HistoryJson(const Lamp& lamp, Size size, Time origin);

}  // namespace eyelid
