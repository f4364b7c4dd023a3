#pragma once

// Lamps for people and for scripts. Heavy: include this from .cc files only.

#include "addons/lamps/lamp.h"
#include "addons/lamps/light_options.h"
#include "base/json.h"
#include "video/media/frame.h"

namespace eyelid::addons {

// Its message or its tone, or in a word why it has neither.
std::string CaptionOf(const Lamp& lamp, const LightOptions& options);
// What stood in the way, and what to do about it. Empty if nothing did.
std::string AdviceOn(const Lamp& lamp, const LightOptions& options);

// Boxes are in pixels of a picture of this size.
Json LampJson(const Lamp& lamp, const LightOptions& options, video::Size size);
// When and where it was seen, with times from `origin`.
Json HistoryJson(const Lamp& lamp, video::Size size, Time origin);

}  // namespace eyelid::addons
