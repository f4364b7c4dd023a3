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

// A name or a message may be any bytes. Those that are not UTF-8 are replaced, and cost no result.
// With an indent, a list of numbers is still on one line, or a path would run to hundreds.
std::string DumpJson(const Json& json, int indent = -1);

// The text as Dump would write it.
inline std::string ValidUtf8(const std::string& text) { return Json::parse(DumpJson(text)); }

}  // namespace eyelid::inline base
