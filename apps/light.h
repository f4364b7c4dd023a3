#pragma once

#include "apps/actions.h"

namespace eyelid::cli {

// `eyelid light`, and `eyelid light generate`.
void DeclareLight(CLI::App& app, std::span<char*> words, Actions& actions);

}  // namespace eyelid::cli
