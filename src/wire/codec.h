#pragma once

#include <string>
#include <string_view>

#include "wire/letters.h"

namespace eyelid {

inline constexpr size_t kLargestLetter = 8 << 20;
inline constexpr size_t kMostFindings = 1000;
inline constexpr size_t kLongestText = 4096;

std::string Encode(UpLetter letter);
std::string Encode(DownLetter letter);

// Each throws std::runtime_error, saying what is wrong with the bytes.
UpLetter DecodeUp(std::string_view bytes);
DownLetter DecodeDown(std::string_view bytes);

// Of bytes that are a whole letter.
uint32_t ChecksumOf(std::string_view bytes);

}  // namespace eyelid
