#pragma once

#include "vision/gate/network.h"

namespace eyelid::vision {

// What is done to examples before a gate is trained on them.
enum class Augmentation : uint8_t {
  kVideo,     // Pasted subjects, and the disturbances of a fixed camera.
  kPictures,  // Fewer pastes and disturbances, with mirroring, zoom and at times no background.
  kPlain,     // Only mirroring, zoom and exposure, and never a background: the published method.
};

enum class Loss : uint8_t { kObjectness, kWithBoxes };

// How one gate is made.
struct TrainingConfig {
  GateSize size = GateSize::kMedium;
  Augmentation augmentation = Augmentation::kVideo;
  Loss loss = Loss::kObjectness;
};

}  // namespace eyelid::vision
