#pragma once

#include "apps/actions.h"

namespace eyelid::cli {

// Declares the commands `eyelid light` and `eyelid light generate`.
void DeclareLight(CLI::App& app, std::span<char*> words, Actions& actions);

}  // namespace eyelid::cli
