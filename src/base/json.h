#pragma once

// Heavy: include this from .cc files only.

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/time.h"

namespace eyelid::inline base {

using Json = nlohmann::ordered_json;

inline double Rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

inline double RoundedSeconds(Time time) { return Rounded(Seconds(time), 3); }

// Serialises JSON with secrets masked. Names and messages may hold any bytes, so invalid UTF-8 is
// replaced instead of failing the output. Even with an indent, a list of numbers stays on one line,
// or a trajectory would take hundreds of lines.
std::string DumpJson(const Json& json, int indent = -1);

// Returns the text as DumpJson would write it, with invalid UTF-8 replaced and secrets masked.
inline std::string ValidUtf8(const std::string& text) { return Json::parse(DumpJson(text)); }

}  // namespace eyelid::inline base
