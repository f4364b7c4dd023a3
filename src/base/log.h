#pragma once

#include <functional>
#include <string>

namespace eyelid::inline base {

// Receives one line of text for the user. Any thread may call it.
using Log = std::function<void(const std::string&)>;

}  // namespace eyelid::inline base
