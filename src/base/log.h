#pragma once

#include <functional>
#include <string>

namespace eyelid::inline base {

// Takes a line for the user, from any thread.
using Log = std::function<void(const std::string&)>;

}  // namespace eyelid::inline base
