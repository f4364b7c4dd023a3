#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace eyelid {

// Of ASCII letters only.
inline std::string LowerCase(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

}  // namespace eyelid
