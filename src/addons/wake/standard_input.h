#pragma once

#include <memory>

#include "transport/bus.h"

namespace eyelid::addons {

// Returns a bus that delivers each line of standard input as a message's payload. Any number of
// cameras may connect.
std::unique_ptr<transport::Bus> ConnectStandardInput();

}  // namespace eyelid::addons
