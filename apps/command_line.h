#pragma once

#include "apps/actions.h"
#include "apps/arguments.h"

namespace eyelid::cli {

// The commands that the program `eyelid-lab` carries out. They have names, and no options yet.
struct LabCommands {
  CLI::App& eval;
  CLI::App& wake_simulate;
  CLI::App& wake_replay;
};

// Gives those commands their options and actions.
using DeclareLab = std::function<void(const LabCommands&, Arguments&, Actions&)>;

// Parses the command line of `eyelid`, and runs the command that it names.
ExitStatus RunCommandLine(std::span<char*> words, const DeclareLab& declare_lab);

}  // namespace eyelid::cli
