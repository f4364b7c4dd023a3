#pragma once

// Describes lamps as text and as JSON. This header includes the JSON library, so include it from
// .cc files only.

#include "addons/lamps/lamp.h"
#include "addons/lamps/light_options.h"
#include "base/json.h"
#include "video/media/frame.h"

namespace eyelid::addons {

// Returns the lamp's message or tone, or a short reason why it has neither.
std::string CaptionOf(const Lamp& lamp, const LightOptions& options);
// Returns why the lamp was not read and what to do about it, or "" if there was no problem.
std::string AdviceOn(const Lamp& lamp, const LightOptions& options);

// Boxes are in pixels of a picture of this size.
Json LampJson(const Lamp& lamp, const LightOptions& options, video::Size size);
// Returns when and where the lamp was seen, with times measured from `origin`.
Json HistoryJson(const Lamp& lamp, video::Size size, Time origin);

}  // namespace eyelid::addons
