#pragma once

#include <memory>

#include "transport/bus.h"

namespace eyelid::addons {

// Gives each line of standard input as a post's payload. Any number of cameras may listen.
std::unique_ptr<transport::Bus> ConnectStandardInput();

}  // namespace eyelid::addons
