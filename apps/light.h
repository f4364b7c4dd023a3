#pragma once

#include "actions.h"

namespace eyelid {

// `eyelid light`, and `eyelid light generate`.
void DeclareLight(CLI::App& app, std::span<char*> words, Actions& actions);

}  // namespace eyelid
