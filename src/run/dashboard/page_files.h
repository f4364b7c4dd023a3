#pragma once

#include <map>
#include <string_view>

namespace eyelid::run {

// The files of web/dashboard, by their paths from the root.
const std::map<std::string_view, std::string_view>& PageFiles();

}  // namespace eyelid::run
