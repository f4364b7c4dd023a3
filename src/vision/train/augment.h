#pragma once

#include "base/random.h"
#include "vision/train/example.h"

namespace eyelid::vision {

// Changes that the gate must learn to stay quiet about, before the camera has met them.

// A cloud or a lamp: a smooth patch of the picture becomes brighter or darker.
void AddLightPatch(Image& thumbnail, Random& random);

// The hour or the camera's exposure, applied to a frame and its background alike.
void VaryExposure(View& view, Random& random);

// Wind on the mount: the picture moves by under a pixel.
void AddCameraShake(Image& thumbnail, Random& random);

// Insects, snow and glints: too small for any teacher to name.
void AddSpecks(Image& thumbnail, Random& random);

// Sensor noise, as at dusk.
void AddNoise(View& view, Random& random);

// Mirrors the view or not, and zooms in a little, so that a few real subjects go further.
void FlipAndZoom(View& view, Targets& targets, Random& random);

// Leaves the network nothing but the picture: every other input becomes zero.
void DropBackground(View& view);

}  // namespace eyelid::vision
