#pragma once

#include <map>
#include <string_view>

namespace eyelid::output {

// Returns the contents of the files of web/, by their paths from it, such as "/app/dom.js".
const std::map<std::string_view, std::string_view>& WebFiles();

}  // namespace eyelid::output
