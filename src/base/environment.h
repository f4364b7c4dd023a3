#pragma once

#include <cstdlib>
#include <string>

namespace eyelid::inline base {

// An environment variable's value. One that is empty counts as not set.
inline std::string Environment(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace eyelid::inline base
