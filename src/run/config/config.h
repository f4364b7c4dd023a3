#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "run/live_hub/live_options.h"

namespace eyelid::run {

// Sets the options that a TOML config names, and leaves the others. Paths in it are relative to its
// folder. Throws std::runtime_error, naming the file, the line and what to fix.
void ReadConfig(const std::filesystem::path& path, ScanOptions& options, LiveOptions& live);

// An observer sees each key and string that is not the path of a file, before any error message can
// quote it.
using TextObserver = std::function<void(std::string_view)>;
void ParseConfig(std::string_view text, const std::filesystem::path& path, ScanOptions& options,
                 LiveOptions& live, const TextObserver& on_text = {});

}  // namespace eyelid::run
