#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace eyelid::cli {

// For "bash", "fish" or "zsh": completes the program's commands and options, and otherwise files.
std::string CompletionScript(const CLI::App& app, const std::string& shell);

}  // namespace eyelid::cli
