#pragma once

#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// Converts between the pipeline's messages and the wire messages that carry them. Each Unpack
// throws std::runtime_error if a picture in the message is damaged.

// The caller must fill in `sent`, `origin`, `continuous_since` and `gate_checksum`.
PackedRequest Pack(const pipeline::DetectRequest& request);
pipeline::DetectRequest Unpack(const PackedRequest& packed);

PackedGateUpdate Pack(std::optional<pipeline::Gate> gate, const vision::CellMask& zone_mask);
pipeline::GateUpdate Unpack(PackedGateUpdate packed);

}  // namespace eyelid::run
