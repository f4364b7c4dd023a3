#pragma once

#include <cstdlib>
#include <string>

namespace eyelid::inline base {

// Returns an environment variable's value, or `fallback` if it is unset or empty.
inline std::string Environment(const char* name, const std::string& fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace eyelid::inline base
