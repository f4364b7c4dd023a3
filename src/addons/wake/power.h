#pragma once

#include <string>

namespace eyelid::addons {

// Runs a user's command in /bin/sh, for 20 s at most. Returns an error message, or "" on success.
// The command and its output are never shown, since a smart plug's password may be in either.
std::string RunPowerCommand(const std::string& command);

}  // namespace eyelid::addons
