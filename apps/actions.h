#pragma once

#include <functional>
#include <map>

#include "console.h"
#include "shared_options.h"

namespace eyelid {

// What to do for each subcommand.
using Actions = std::map<const CLI::App*, std::function<ExitStatus(Console&)>>;

}  // namespace eyelid
