#pragma once

#include "base/random.h"
#include "vision/train/example.h"

namespace eyelid::vision {

// These augmentations teach the gate to ignore changes that the camera has not met yet.

// Simulates a cloud or a lamp: a smooth patch of the picture becomes brighter or darker.
void AddLightPatch(Image& thumbnail, Random& random);

// Simulates another time of day or exposure, in a frame and its background alike.
void VaryExposure(View& view, Random& random);

// Simulates wind on the mount: the picture moves by under a pixel.
void AddCameraShake(Image& thumbnail, Random& random);

// Simulates insects, snow and glints, which are too small for any teacher to detect.
void AddSmallBlobs(Image& thumbnail, Random& random);

// Simulates sensor noise, as at dusk.
void AddNoise(View& view, Random& random);

// Mirrors the view half the time, and zooms in a little, to make more of a few real subjects.
void FlipAndZoom(View& view, Targets& targets, Random& random);

// Leaves the network nothing but the picture: every other input becomes zero.
void DropBackground(View& view);

}  // namespace eyelid::vision
