#pragma once

#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// Between the messages of the camera's and the hub's loops, and the letters that carry them. Each
// Unpack throws std::runtime_error if a picture in the letter is damaged.

// Leaves `sent`, `origin`, `stretch` and `orders` to the caller.
PackedRequest Pack(const pipeline::DetectRequest& request);
pipeline::DetectRequest Unpack(const PackedRequest& parcel, const std::string& camera);

PackedGateUpdate Pack(std::optional<pipeline::Gate> gate, const vision::CellMask& zone_mask);
pipeline::GateUpdate Unpack(PackedGateUpdate orders);

}  // namespace eyelid::run
