#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>

namespace eyelid::inline base {

// Only ASCII letters are changed.
inline std::string LowerCase(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

// FNV-1a: unlike std::hash, it stays the same from one release to the next.
inline uint64_t StableHash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

}  // namespace eyelid::inline base
