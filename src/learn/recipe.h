#pragma once

#include "gate/network.h"

namespace eyelid {

// What is done to examples before a gate is trained on them.
enum class Variety : uint8_t {
  kVideo,     // Pasted subjects, and the disturbances of a fixed camera.
  kPictures,  // Fewer of those, with mirroring and zoom, and at times no background.
  kPlain,     // Only mirroring, zoom and exposure, and never a background: the published method.
};

enum class Loss : uint8_t { kObjectness, kWithBoxes };

// How one gate is made.
struct Recipe {
  GateSize size = GateSize::kMedium;
  Variety variety = Variety::kVideo;
  Loss loss = Loss::kObjectness;
};

}  // namespace eyelid
