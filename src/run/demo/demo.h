#pragma once

#include "run/demo/scene.h"

namespace eyelid::run {

// Returns a three-minute scene with a parked car, wind, a shower, a lamp that comes on, and four
// visits.
SceneOptions DemoScene();

// Writes the demo scene as a video in the folder, and returns its path. A file that already holds
// the same video is left alone, so that a second demo counts as the same scan.
std::filesystem::path WriteDemoVideo(const std::filesystem::path& folder);

}  // namespace eyelid::run
