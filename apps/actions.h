#pragma once

#include <functional>
#include <map>

#include "apps/console.h"
#include "apps/shared_options.h"

namespace eyelid::cli {

// Maps each subcommand to the function that runs it.
using Actions = std::map<const CLI::App*, std::function<ExitStatus(Console&)>>;

}  // namespace eyelid::cli
