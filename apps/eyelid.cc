#include <fmt/format.h>
#include <unistd.h>

#include <system_error>

#include "apps/command_line.h"

namespace eyelid::cli {
namespace {

// Replaces this process with `eyelid-lab`, which is installed beside this program.
[[noreturn]] void RunLab(std::span<char*> words) {
  const std::filesystem::path lab =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("eyelid-lab");
  execv(lab.c_str(), words.data());
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("could not run {}", lab.string()));
}

void HandOverToLab(const LabCommands& commands, Arguments& arguments, Actions& /*actions*/) {
  for (CLI::App* command : {&commands.eval, &commands.wake_simulate, &commands.wake_replay})
    command->preparse_callback([&](size_t /*words_left*/) { RunLab(arguments.words); });
  // Only the lab knows the options of its own commands, so it writes the completion script.
  commands.eval.get_parent()->get_option("--completion")->each([&](const std::string& /*shell*/) {
    RunLab(arguments.words);
  });
}

}  // namespace
}  // namespace eyelid::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options could throw.
int main(int argc, char** argv) {
  return eyelid::cli::RunCommandLine({argv, static_cast<size_t>(argc)}, eyelid::cli::HandOverToLab);
}
