#pragma once

#include <string>

namespace eyelid::output {

// Returns the web app as one page that refers to no other file, since a page opened from disk can
// import no module. It runs the module `entry`, such as "/scan/main.js", in place of the hub's.
//
// The modules may use only `import { a, b } from "./relative.js"`, with no cycle, and `export`
// before a constant, a function or a class.
std::string BundleWebApp(const std::string& entry);

}  // namespace eyelid::output
