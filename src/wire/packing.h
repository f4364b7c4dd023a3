#pragma once

#include "wire/letters.h"

namespace eyelid {

// Between the messages of the camera's and the hub's loops, and the letters that carry them. Each
// Unpack throws std::runtime_error if a picture in the letter is damaged.

// Leaves `sent`, `origin`, `stretch` and `orders` to the caller.
Parcel Pack(const Question& question);
Question Unpack(const Parcel& parcel, const std::string& camera);

Orders Pack(std::optional<Gate> gate, const Cells& footholds);
GateUpdate Unpack(Orders orders);

}  // namespace eyelid
