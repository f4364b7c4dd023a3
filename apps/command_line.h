#pragma once

#include "apps/actions.h"
#include "apps/arguments.h"

namespace eyelid::cli {

// The subcommands that the program `eyelid-lab` runs. They are declared without options.
struct LabCommands {
  CLI::App& eval;
  CLI::App& wake_simulate;
  CLI::App& wake_replay;
};

// A function that adds the options and actions of the lab's subcommands.
using DeclareLab = std::function<void(const LabCommands&, Arguments&, Actions&)>;

// Parses the command line of `eyelid`, and runs the command that it names.
ExitStatus RunCommandLine(std::span<char*> words, const DeclareLab& declare_lab);

}  // namespace eyelid::cli
