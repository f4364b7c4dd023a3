#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace eyelid::cli {

// Returns a script for "bash", "fish" or "zsh" that completes the program's commands and options,
// and otherwise file names.
std::string CompletionScript(const CLI::App& app, const std::string& shell);

}  // namespace eyelid::cli
