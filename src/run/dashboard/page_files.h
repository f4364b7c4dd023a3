#pragma once

#include <map>
#include <string_view>

namespace eyelid::run {

// Returns the contents of the files of web/dashboard, by URL path.
const std::map<std::string_view, std::string_view>& PageFiles();

}  // namespace eyelid::run
