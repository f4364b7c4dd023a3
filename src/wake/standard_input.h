#pragma once

#include <memory>

#include "wire/bus.h"

namespace eyelid {

// Gives each line of standard input as a post's payload. Any number of cameras may listen.
std::unique_ptr<Bus> ConnectStandardInput();

}  // namespace eyelid
